"""A view that is drawn smaller, for a quick answer while something moves."""

from render.view import View, Window


def follow(small: View, view: View) -> View:
    """Make a view's smaller twin, which has caches of its own, show all that the view does."""
    by = view.draft
    small.become(view)
    width, height = view.size or view.world.settings.stage.size
    spare = 0
    if view.window is not None:
        # On whole pixels of its own, so that a pan only shifts its caches.
        x, y, scale = view.window
        left, top, spare = round(x * scale), round(y * scale), 1
        small.window = Window(left // by * by / scale, top // by * by / scale, scale / by)
    small.size = -(-width // by) + spare, -(-height // by) + spare
    small.pixel_ratio, small.draft, small.profile = view.pixel_ratio / by, 1, False
    return small
