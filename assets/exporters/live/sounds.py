"""An entity's sound, with its volume over time."""

from assets.exporters.job import Job
from assets.exporters.live import model
from assets.exporters.live.tracks import Timeline
from assets.exporters.media import MediaStore
from render.animation import root_of
from render.ecs import World


def sound_of(job: Job, media: MediaStore, world: World, row: int, title: str) -> model.Sound | None:
    """None for a hidden entity, whose file may be private."""
    timeline = Timeline(root_of(world, row), world.component(row, "animation"))
    sound = timeline.at(0).components["sound"]
    if not world.placement().shown[row]:
        job.note(f"Dropped: {title} is hidden, so it has no sound.")
        return None
    if timeline.moves("sound.start"):
        job.note(f"Approximated: The start of the sound of {title} ignores its keys.")
    keyed = {"volume": sound.volume} | ({"range": sound.range} if sound.range else {})
    return model.Sound(
        media=media.sound(sound.file),
        start=sound.start,
        loop=sound.loop,
        tracks=timeline.tracks(keyed, "sound."),
        **keyed,
    )
