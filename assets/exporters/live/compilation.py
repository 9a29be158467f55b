"""What the parts of the compiler share."""

from contextlib import suppress

from assets.exporters.entities import stop_at_start
from assets.exporters.job import Job
from assets.exporters.live.materials import MaterialStore
from assets.exporters.live.model import Playback
from assets.exporters.live.pictures import PictureStore
from assets.exporters.media import MediaFormats, MediaStore
from assets.paths import used_paths
from render.canvas import FULL_SCALE
from render.draw.instructions import InstructionSet
from render.draw.pipes import PIPES
from render.filters import FilterContext
from render.filters.plan import FilterPlan
from render.filters.textures import image_texture
from render.geometry import IDENTITY
from render.gpu import Texture
from render.projection import Projection
from render.runtime import Engine
from render.scene import AssetError, Camera, EntityData
from render.scene.media import is_video
from render.view import View


class Compilation:
    """One run of the compiler: the engine at time 0, and the pictures and shaders so far."""

    def __init__(self, job: Job, engine: Engine, formats: MediaFormats) -> None:
        stop_at_start(engine)
        self.job, self.world, self.renderer = job, engine.world, engine.renderer
        self.resources = self.renderer.resources
        prepared = self.renderer.prepared(self.world, 0)
        self.content, self.lights = prepared.content, prepared.lights
        self.stage = Projection(View(self.world, camera=Camera()))
        """With the camera at home."""
        self.zoom = self.world.settings.camera.zoom
        """The closest that the scene's own camera comes."""
        self.pictures = PictureStore()
        self.materials = MaterialStore(self.pictures, self._video_in)
        self.media = MediaStore(job, formats)
        uses = job.path_uses()
        self._sampled_videos = [path for path, kind in uses if kind == "image" and is_video(path)]

    def playback(self, path: str, start: float = 0, loop: bool = True) -> Playback:
        return Playback(media=self.media.video(path), start=start, loop=loop)

    def _video_in(self, texture: Texture) -> Playback | None:
        """If it is the first frame of a video that a filter samples."""
        context = FilterContext(self.resources, IDENTITY, None, self.stage.frame, 0)
        for path in self._sampled_videos:
            with suppress(AssetError):  # a disabled filter may name anything
                if image_texture(FilterPlan(context, FULL_SCALE, 0), path) is texture:
                    return self.playback(path)
        return None

    def context_of(self, content: InstructionSet) -> FilterContext:
        """For the filters of a layer or a group."""
        entity = content.depth > 0
        frame = content.extent if entity else self.stage.frame
        edges = self.content.edges.of(content)
        return FilterContext(
            self.resources, IDENTITY, None, frame, 0, entity, edges, content.extent
        )

    def ignores_keys(self, what: str) -> None:
        self.job.note(f"Approximated: The {what} ignores its keys.")

    def untranslated(self, owner: str, what: str) -> None:
        self.job.note(
            f"Dropped: A shader of {owner} is left out, as it cannot be translated: {what}."
        )

    def hidden(self, entity: EntityData) -> None:
        """Art that never shows may be private, so it stays out of an export."""
        if used_paths(entity) or PIPES.keys() & entity.components.keys() or entity.children:
            self.job.note(f'Dropped: "{entity.name or entity.id}" is hidden, so it has no picture.')
