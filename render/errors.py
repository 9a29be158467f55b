"""What the engine refuses, and how it reports several failures at once."""

from collections.abc import Callable, Iterable

from render.scene.sources import MultiplaneError, Problem


class EngineError(MultiplaneError):
    """The engine was asked for something that its rules forbid. Nothing has changed."""


class StaleEntityError(EngineError):
    """The handle's entity was destroyed, or its engine disposed."""


class ScriptError(MultiplaneError):
    """A script failed to load or to run, and was switched off. The message has file and line."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


def run_all(jobs: Iterable[Callable[[], object]]) -> None:
    """Run every job even if some fail. One error is raised as it is, several as a group."""
    errors: list[Exception] = []
    for job in jobs:
        try:
            job()
        except _Failures as nested:
            errors += nested.exceptions
        except Exception as error:
            errors.append(error)
    if len(errors) > 1:
        raise _Failures("several clean-ups failed", errors)
    if errors:
        raise errors[0]


class _Failures(ExceptionGroup[Exception]):
    """Told apart from a user's own groups, which stay whole."""
