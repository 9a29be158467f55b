"""What the parts of one Godot export share."""

from assets.exporters.godot.animations import Animations
from assets.exporters.godot.masks import Masks
from assets.exporters.godot.materials import Lighting, Materials
from assets.exporters.godot.textures import Textures
from assets.exporters.godot.tscn import File, Node, Raw
from assets.exporters.job import Job
from assets.exporters.live import Compiled, model
from assets.exporters.live.pictures import unique_name
from assets.exporters.output import OutputFolder
from render.scene import listed


class Workshop:
    """The compiled scene, the makers of its resources, and the report's lines."""

    def __init__(self, job: Job, compiled: Compiled, output: OutputFolder) -> None:
        self.job, self.compiled, self.scene, self.output = job, compiled, compiled.scene, output
        self.textures = Textures(compiled, output)
        self.animations = Animations()
        self.materials = Materials(self.scene, output, self.textures, self.animations)
        self.masks = Masks(self.scene)
        self.faces: dict[str, tuple[File, Raw]] = {}
        """The picture and the area of each occluder's face so far, by the picture's name."""
        self.nodes: dict[str, Node] = {}
        """By an entity's id."""
        self.sprites: dict[tuple[int, Lighting], Node] = {}
        """What the entities that share one still sprite copy, by its `id` and their lighting."""
        taken: set[str] = set()
        self._file_names = [unique_name(each.name, taken) for each in self.scene.media]
        self._approximated: dict[str, dict[str, None]] = {}

    def file_name(self, media: int) -> str:
        """For a sound or a video. It is safe, and no other has it."""
        return self._file_names[media]

    def approximate(self, sentence: str, node: model.Node) -> None:
        """The names of all nodes with this sentence take the place of its {}."""
        self._approximated.setdefault(sentence, {})[f'"{node.name or node.id}"'] = None

    def report(self) -> None:
        for sentence, names in self._approximated.items():
            self.job.note(f"Approximated: {sentence.format(listed(list(names)))}")
        if self.masks.ran_out:
            self.job.note(
                "Approximated: Godot has too few light masks for so many differently lit layers, "
                "so the last ones share their lights."
            )
