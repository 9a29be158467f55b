"""A world's one active plan, resolved against its layers."""

from render.ecs import World
from render.scene.plan import Plan
from render.segments.plan import ContinuousRange, ResolvedPlan, resolve

EXPLICIT, RANGE = "explicit-render-segment-plan", "continuous-range-compat"
_DEFAULT = Plan()


class ActivePlan:
    """The plan that is in force for one world, kept resolved against its layers."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.resolution = ResolvedPlan()
        self.layer_ids: tuple[str, ...] = ()
        self.config_revision = 0
        """Grows with each new plan or range."""
        self.topology_revision = 0
        """Grows when the segments' ranges change."""
        self._plan = world.settings.plan
        self._range: ContinuousRange | None = None
        self._configure()

    @property
    def source(self) -> str:
        return RANGE if self._range else EXPLICIT

    @property
    def is_default(self) -> bool:
        """Whether it is one cached segment, which says nothing of what moves."""
        return self._range is None and self._plan == _DEFAULT

    def set_continuous_range(self, start_layer_id: str, end_layer_id: str) -> None:
        """In force until the world gets another plan."""
        self.sync()
        self._range = ContinuousRange(start_layer_id, end_layer_id)
        self._configure()

    def sync(self) -> None:
        plan = self._world.settings.plan
        if plan is not self._plan and plan != self._plan:
            self._plan, self._range = plan, None
            self._configure()
        elif self._world.layer_ids != self.layer_ids:
            self._resolve()

    def _configure(self) -> None:
        self.config_revision += 1
        self._resolve()

    def _resolve(self) -> None:
        before, self.layer_ids = self.resolution, self._world.layer_ids
        ids = self.layer_ids
        self.resolution = self._range.resolve(ids) if self._range else resolve(self._plan, ids)
        old, new = (
            [(s.strategy, s.begin, s.end) for s in r.segments] for r in (before, self.resolution)
        )
        self.topology_revision += old != new
