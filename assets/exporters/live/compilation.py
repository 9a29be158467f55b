"""What the parts of the compiler share."""

from assets.exporters.job import Job
from assets.exporters.live.materials import MaterialStore
from assets.exporters.live.pictures import PictureStore
from assets.paths import used_paths
from render.draw.instructions import InstructionSet
from render.draw.pipes import PIPES
from render.filters import FilterContext
from render.geometry import IDENTITY
from render.projection import Projection
from render.runtime import Engine
from render.scene import Camera, EntityData
from render.view import View


class Compilation:
    """One run of the compiler: the engine at time 0, and the pictures and shaders so far."""

    def __init__(self, job: Job, engine: Engine) -> None:
        engine.advance(0)
        if len(engine.world.store("view").rows()):  # only the engine draws what `view:NAME` shows
            engine.capture(0, View(engine.world, size=(1, 1)))
        self.job, self.world, self.renderer = job, engine.world, engine.renderer
        self.resources = self.renderer.resources
        prepared = self.renderer.prepared(self.world, 0)
        self.content, self.lights = prepared.content, prepared.lights
        self.stage = Projection(View(self.world, camera=Camera()))
        """With the camera at home."""
        self.zoom = self.world.settings.camera.zoom
        """The closest that the scene's own camera comes."""
        self.pictures = PictureStore()
        self.materials = MaterialStore(self.pictures)

    def context_of(self, content: InstructionSet) -> FilterContext:
        """For the filters of a layer or a group."""
        entity = content.depth > 0
        frame = content.extent if entity else self.stage.frame
        edges = self.content.edges.of(content)
        return FilterContext(
            self.resources, IDENTITY, None, frame, 0, entity, edges, content.extent
        )

    def untranslated(self, owner: str, what: str) -> None:
        self.job.note(
            f"Dropped: A shader of {owner} is left out, as it cannot be translated: {what}."
        )

    def hidden(self, entity: EntityData) -> None:
        """Art that never shows may be private, so it stays out of an export."""
        if used_paths(entity) or PIPES.keys() & entity.components.keys() or entity.children:
            self.job.note(f'Dropped: "{entity.name or entity.id}" is hidden, so it has no picture.')
