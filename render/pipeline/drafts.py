"""A view that is drawn smaller and then enlarged, for a quick answer while something moves."""

from dataclasses import fields, replace

from render.canvas import Canvas, Encoder, Image, Surface
from render.geometry import ENDLESS, Rect
from render.view import View

_FIELDS = [field.name for field in fields(View)]


class Draft:
    """The smaller twin of one view, with caches of its own, and its enlarged picture."""

    def __init__(self, view: View) -> None:
        self._small = replace(view)
        self._enlarged = Surface(format="rgba8", essential=True)
        self._size = 0, 0

    def follow(self, view: View) -> View:
        """The twin, which shows what `view` does."""
        small, by = self._small, view.draft
        for name in _FIELDS:
            setattr(small, name, getattr(view, name))
        width, height = self._size = view.size or view.world.settings.stage.size
        small.size = -(-width // by), -(-height // by)
        small.window = view.window and view.window._replace(scale=view.window.scale / by)
        small.pixel_ratio, small.draft, small.profile = view.pixel_ratio / by, 1, False
        return small

    def enlarged(self, encoder: Encoder, picture: Image, by: int, changed: bool) -> Image:
        def paint(canvas: Canvas) -> None:
            at_origin = picture.shifted(-picture.rect.x0, -picture.rect.y0)
            canvas.draw_image(at_origin._replace(scale=(1 / by, 1 / by)), "none")

        if changed:
            self._enlarged.damage([ENDLESS])
        whole = Rect(0, 0, *self._size)
        image = self._enlarged.image(encoder, whole, paint)
        encoder.submit()
        return image._replace(rect=whole)
