"""What time alone does to one world."""

from render.animation import Animator, Trails
from render.ecs import World
from render.runtime.mood import Mood


class WorldTimeline:
    """A world's keyframes, changes of look and particle trails."""

    def __init__(self, world: World, time: float) -> None:
        self._world = world
        self.animator, self.mood, self._trails = Animator(world), Mood(world), Trails()
        self.mood.advance(time)  # a change of look may begin before the world's first frame

    @property
    def timed(self) -> bool:
        return self.animator.timed or self.mood.changing

    def apply(self, time: float) -> None:
        self.mood.advance(time)
        self.animator.apply(time)

    def end_step(self, time: float) -> None:
        """Scripts have run. A field that has a track stays the track's, whatever they wrote."""
        self.animator.invalidate()
        self.apply(time)
        if "particles" in self._world.stores:
            self._trails.record(self._world, time)

    def release(self) -> None:
        """No later engine could take this look off the world."""
        self.mood.set_look(None)
        self._trails.clear()
