"""A lit run's picture in another channel than its colour: cached and gliding as the colour is."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from msgspec.structs import replace

from render.canvas import CLEAR, Canvas, Image, Surface
from render.canvas.blending import TRANSMITTANCE
from render.canvas.regions import bounding
from render.draw.channels import ChannelPainter
from render.draw.kinds import ALPHA_OR_ADD
from render.draw.reasons import RedrawReason
from render.ecs.rows import NO_ROWS, Rows
from render.geometry import ENDLESS, IDENTITY, NO_RECT, Rect
from render.projection import NO_FRACTION, Plane, Projection
from render.scene.fields import BLENDS
from render.segments.compositing import composite, kept_part
from render.segments.segment import Segment
from render.segments.span import LOOKAHEAD, Ground, Span
from render.segments.span_group import SpanGroup

VIEW_PLANE = Plane(IDENTITY, 0, 0)


class GroupChannel:
    """One group's part, on its plane's own grid. It is kept only around the entities that count."""

    def __init__(self, painter: ChannelPainter, group: SpanGroup) -> None:
        self.group, self._painter = group, painter
        self.rows = NO_ROWS
        """After `measure`: its entities that have something to say in the channel."""
        self.bounds = NO_RECT
        """After `measure`: the picture is clear outside this, and on its outermost pixels."""
        self.version = -1
        segment = Segment(retained=False, first_frame=0)
        self._spans = [
            Span(painter, segment, (piece,), span.mode, Ground.UNKNOWN, cached=False)
            for span in group.spans
            for piece in span.pieces
        ]
        self._first = 0
        self._measured_by: Projection | None = None
        self._surface = Surface(lookahead=LOOKAHEAD, expendable=True, sparse=True)

    def damage(self, rects: list[Rect]) -> None:
        """On the view's grid."""
        _, x, y, _ = self.group.plane
        self._surface.damage(rect.shifted(-x, -y) for rect in rects)
        self._measured_by = None

    def measure(self, projection: Projection) -> None:
        version = sum(span.version for span in self.group.spans)
        if version != self.version:
            self.version = version
            self._surface.invalidate()
        elif projection is self._measured_by:
            return
        self._measured_by, self.bounds, found = projection, NO_RECT, [NO_ROWS]
        tree, members = self._painter.content.world.tree, self._painter.rows
        slots = tree.slot[members]
        for index, span in reversed(list(enumerate(self._spans))):
            span.place(projection, self.group.plane, CLEAR)
            span.invalidate(RedrawReason.RESET)
            found.append(members[slots == tree.slot_of(span.pieces[0].layer.layer.id)])
            if len(found[-1]) and not (bounds := self._bounds_of(span, found[-1])).empty:
                self.bounds, self._first = self.bounds.union(bounds), index
        self.rows = np.concatenate(found)
        if self.bounds.empty:
            self._surface.release()

    def image(self, canvas: Canvas) -> Image | None:
        """On the view's grid, before the plane's fraction, with a pixel to spare."""
        _, x, y, _ = self.group.plane
        needed = canvas.clip.grown(1).shifted(-x, -y).intersect(self.bounds)
        if needed.empty:
            return None
        window = kept_part(canvas.window.grown(1).shifted(-x, -y), self.bounds).union(needed)
        image = self._surface.image(canvas.encoder, window, self._paint, needed)
        return image.cropped(self.bounds).shifted(x, y)

    def _bounds_of(self, span: Span, rows: Rows) -> Rect:
        """A layer's filters and copies reach as far around some entities as around all."""
        content, layer = self._painter.content, span.pieces[0].layer.content
        box, subtree = bounding(content.items.bounds[:, rows]), content.world.tree.subtree
        if box.empty or span.own_bounds.empty:
            return NO_RECT
        for group in layer.groups.values():
            if self._painter.has(subtree(group.row)).any():
                box = box.union(group.bounds)
        own, whole = (span.plane.matrix.box(each).rounded_out() for each in (box, layer.extent))
        edges = zip(own, whole, span.own_bounds, strict=True)
        return Rect(*(edge + outer - inner for edge, inner, outer in edges)).grown(1)

    def _paint(self, canvas: Canvas) -> None:
        canvas.clear()
        _, x, y, _ = self.group.plane
        canvas = canvas.clipped(self.bounds).shifted(x, y)
        canvas.window = canvas.clip
        for span in self._spans[self._first :]:
            span.draw(canvas)


class RunChannel:
    """The channel of all groups of a run, each covering those below it."""

    def __init__(self, painter: ChannelPainter, groups: Sequence[SpanGroup]) -> None:
        self._painter = painter
        self._parts = [GroupChannel(painter, group) for group in groups]
        self._part_of = {span: part for part in self._parts for span in part.group.spans}
        self._shown: list[GroupChannel] = []
        self._whole = Surface(expendable=True)

    @property
    def rows(self) -> Rows:
        """After `measure`: the run's entities that have something to say in the channel."""
        return np.concatenate([part.rows for part in self._parts])

    def damage(self, rects: list[Rect], span: Span | None) -> None:
        """On the view's grid. Without a span, only the camera or the stage changed."""
        self._whole.damage(rects)
        if span is not None:
            self._part_of[span].damage(rects)

    def counts(self, span: Span) -> bool:
        """Whether what the span draws shows in the channel, or covers it."""
        return span.mode >= ALPHA_OR_ADD or BLENDS[span.mode] in self._painter.covering

    def measure(self, projection: Projection) -> bool:
        """Before `image` in each frame. Returns whether there is anything in the channel."""
        for part in self._parts:
            part.measure(projection)
        first = next((i for i, part in enumerate(self._parts) if not part.bounds.empty), None)
        self._shown = [] if first is None else self._parts[first:]
        return first is not None

    def placing(self, anchor: Plane) -> object:
        """Equal for as long as its picture stands still against that plane, damage aside."""
        _, x, y, (across, down) = anchor
        planes = [(part.version, part.group.plane) for part in self._shown]
        return (len(planes) > 1 and anchor.fraction), [
            (version, own.x - x, own.y - y, own.fraction[0] - across, own.fraction[1] - down)
            for version, own in planes
        ]

    def image(self, canvas: Canvas) -> tuple[Image, Plane] | None:
        """On the view's grid, with the plane whose fraction it is still to be moved by.

        The image may be passed to `Encoder.give_back` after its last reader.
        """
        if len(self._shown) == 1:
            self._whole.release()
            image = self._shown[0].image(canvas)
            return image and (image, self._shown[0].group.plane)
        each = (part.bounds.shifted(*part.group.plane[1:3]) for part in self._shown)
        bounds = reduce(Rect.union, each, NO_RECT).grown(1).intersect(ENDLESS)
        if (needed := canvas.clip.grown(1).intersect(bounds)).empty:
            return None
        window = kept_part(canvas.window.grown(1), bounds).union(needed)
        image = self._whole.image(canvas.encoder, window, self._paint, needed)
        return image.cropped(bounds), VIEW_PLANE

    def _paint(self, canvas: Canvas) -> None:
        canvas.clear()
        cover = replace(canvas, blending=TRANSMITTANCE)
        for part in self._shown:
            group = part.group
            if part is not self._shown[0] and self.counts(group.spans[0]):
                for item in [group] if group.plane.fraction != NO_FRACTION else group.spans:
                    item.draw(cover)
            if image := part.image(canvas):
                composite(canvas, image, "add", group.plane, None, group.plane.fraction)
                canvas.encoder.give_back(image.texture)
