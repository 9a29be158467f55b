"""The command line."""

import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from app.plugin_option import plugin_files, plugin_option

COMMANDS = {
    "render": "render",
    "import": "import_",
    "update": "update",
    "merge": "merge",
    "export": "export",
    "check": "check",
    "diagnose": "diagnose",
    "play": "play",
    "schema": "schema",
}
"""For each command, its module in `app.commands`."""


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@plugin_option
def _editor(file: Path | None) -> None:
    """Open FILE in the editor."""
    from app.editor_main import run_editor

    sys.exit(run_editor(file, plugin_files()))


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(
            f".commands.{COMMANDS[cmd_name]}", __package__
        ).command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        first = Path(args[0])
        if args[0] not in COMMANDS and (first.suffix or os.path.lexists(first)):
            return "", _editor, args
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            from render.scene import MultiplaneError

            if not isinstance(error, MultiplaneError):
                raise
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[FILE] | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="multiplane", prog_name="multiplane")
@plugin_option
@click.pass_context
def cli(context: click.Context) -> None:
    """An editor for layered 2D scenes.

    With no command it opens the editor. FILE is a scene, or anything that import takes.
    """
    if not gc.isenabled():  # by now the command is imported; see `main`
        gc.freeze()
        gc.enable()
    if context.invoked_subcommand is None:
        context.invoke(_editor)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe may have an encoding that lacks a name
        sys.stdout.reconfigure(errors="backslashreplace")
    # Modules live to the end, so the collector would search them in vain: now, and at the exit.
    gc.disable()
    # On Windows, click would take a name such as `shot[1].png` for a pattern.
    cli(prog_name="multiplane", windows_expand_args=False)
