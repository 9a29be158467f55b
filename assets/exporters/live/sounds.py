"""An entity's sound, with its volume over time."""

from assets.exporters.live import model
from assets.exporters.live.compilation import Compilation
from assets.exporters.live.tracks import Timeline
from render.animation import root_of


def sound_of(work: Compilation, row: int, title: str) -> model.Sound | None:
    """None for a hidden entity, whose file may be private."""
    job, world = work.job, work.world
    timeline = Timeline(root_of(world, row), world.component(row, "animation"))
    sound = timeline.at(0).components["sound"]
    if not world.placement().shown[row]:
        job.note(f"Dropped: {title} is hidden, so it has no sound.")
        return None
    if timeline.moves("sound.start"):
        work.ignores_keys(f"start of the sound of {title}")
    keyed = {"volume": sound.volume} | ({"range": sound.range} if sound.range else {})
    return model.Sound(
        media=work.media.sound(sound.file),
        start=sound.start,
        loop=sound.loop,
        tracks=timeline.tracks(keyed, "sound."),
        **keyed,
    )
