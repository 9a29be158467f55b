"""A view that is drawn smaller and then enlarged, for a quick answer while something moves."""

from dataclasses import fields, replace

from render.canvas import Canvas, Encoder, Image, Surface
from render.geometry import NO_RECT, Rect
from render.segments import FrameReport
from render.view import View, Window

_FIELDS = [field.name for field in fields(View)]


class Draft:
    """The smaller twin of one view, with caches of its own, and its enlarged picture."""

    def __init__(self, view: View) -> None:
        self._small = replace(view)
        self._enlarged = Surface(format="rgba8", essential=True)
        self._shown = NO_RECT

    def follow(self, view: View) -> View:
        """The twin, which shows what `view` does."""
        small, by = self._small, view.draft
        for name in _FIELDS:
            setattr(small, name, getattr(view, name))
        width, height = view.size or view.world.settings.stage.size
        left, top, spare = 0, 0, 0
        if view.window is not None:
            # On whole pixels of its own, so that a pan only shifts its caches.
            x, y, scale = view.window
            left, top, spare = round(x * scale), round(y * scale), 1
            small.window = Window(left // by * by / scale, top // by * by / scale, scale / by)
        self._shown = Rect(left, top, left + width, top + height)
        small.size = -(-width // by) + spare, -(-height // by) + spare
        small.pixel_ratio, small.draft, small.profile = view.pixel_ratio / by, 1, False
        return small

    def enlarged(self, encoder: Encoder, picture: Image, by: int, report: FrameReport) -> Image:
        """`report` is that of the frame which gave the twin's `picture`."""
        left, top = self._shown.x0 // by, self._shown.y0 // by
        placed = picture.shifted(left - picture.rect.x0, top - picture.rect.y0)
        self._enlarged.damage(
            Rect(x, y, x + width, y + height).shifted(left, top).grown(1).scaled(by, by)
            for x, y, width, height in report.damage
        )

        def paint(canvas: Canvas) -> None:
            canvas.draw_image(placed._replace(scale=(1 / by, 1 / by)), "none")

        image = self._enlarged.image(encoder, self._shown, paint)
        encoder.submit()
        return image._replace(rect=self._shown)
