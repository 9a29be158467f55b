"""Video, as a sprite whose picture follows the time."""

from render.art.drawable import Drawable, Host, Stamp
from render.art.pictures import Bitmap
from render.art.resources import Resources
from render.geometry import Affine
from render.scene.media import Video
from render.scene.sources import Rgba8


class _Frame(Bitmap):
    fleeting = True


class VideoDrawable(Drawable):
    """Waits for the frame of each time, so that scrubbing and export show exactly that one."""

    timed = True

    def __init__(self, video: Video, resources: Resources) -> None:
        self._video, self._resources = video, resources
        self._footage = resources.read(video.file).video(video.file)
        (width, height), (across, down) = video.size or self._footage.size, video.anchor
        self._placement = Affine(width, 0, 0, height, -across * width, -down * height)
        self._take(self._footage.first_frame)

    def advance(self, time: float, host: Host) -> bool:
        pixels = self._footage.frame(time, self._video.start, self._video.loop)
        if pixels is self._pixels and self.warning == self._footage.damage:
            return False
        self.warning = self._footage.damage
        self._take(pixels)
        return True

    def _take(self, pixels: Rgba8) -> None:
        self._pixels = pixels
        picture = self._resources.kept((_Frame, id(pixels)), lambda: _Frame(pixels))
        self.show(Stamp(picture, self._placement))
