"""Sprite sheets: TexturePacker's and Aseprite's JSON, and Starling's XML."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from assets import limits
from assets.files import beside, locate, read_bytes, reading
from assets.json_input import decode_json, json_text
from assets.xml_input import is_xml, parse_xml, typed
from render.scene import MultiplaneError, Sheet, SheetFrame
from render.scene.fields import Count, Length, Number


class _Box(Struct):
    x: Count
    y: Count
    w: Count
    h: Count


class _Point(Struct):
    x: Number = 0
    y: Number = 0


class _Size(Struct):
    w: Length
    h: Length


class _Frame(Struct, rename="camel"):
    frame: _Box
    """Its width and height are the upright ones."""
    filename: str = ""
    rotated: bool = False
    sprite_source_size: _Point = field(default_factory=_Point)
    source_size: _Size | None = None
    pivot: _Point | None = None
    anchor: _Point | None = None
    duration: Length | None = None


class _Tag(Struct):
    name: str
    to: Count
    first: Count = field(name="from")
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"


class _Meta(Struct):
    image: str = ""
    frame_tags: list[_Tag] = field(name="frameTags", default_factory=list)
    related_multi_packs: Annotated[list[str], Meta(max_length=1000)] = []


class _Page(Struct):
    image: str = ""
    frames: dict[str, _Frame] | list[_Frame] = []


class _Atlas(_Page):
    textures: list[_Page] = []
    """Phaser's multi-atlas has all pages in one file."""
    animations: dict[str, list[str]] = {}
    meta: _Meta = field(default_factory=_Meta)


class _SubTexture(Struct, rename="camel"):
    name: str
    width: Length
    height: Length
    x: Length = 0
    y: Length = 0
    rotated: bool = False
    frame_x: Number = 0
    frame_y: Number = 0
    frame_width: Length = 0
    frame_height: Length = 0
    pivot_x: Number | None = None
    pivot_y: Number | None = None


def read_sheet(file: Path, path: str | None = None) -> Sheet:
    """`path` is the file as a scene names it; the images are named the same way."""
    path = path or file.as_posix()
    data = read_bytes(file, limits.TEXT_BYTES)
    with reading(file):
        sheet = _starling(data, path) if is_xml(data) else _packed(data, file, path)
        if not sheet.frames:
            raise MultiplaneError("not a sprite sheet: it has no frames")
    return sheet


def sheet_files(file: Path, path: str) -> list[str]:
    """The further JSON files of a multipack sheet, named as `path` is."""
    data = read_bytes(file, limits.TEXT_BYTES)
    with reading(file):
        names = [] if is_xml(data) else _atlas(data).meta.related_multi_packs
    return [beside(path, name) for name in names]


def _atlas(data: bytes) -> _Atlas:
    return decode_json(json_text(data), _Atlas, strict=False)


def _packed(data: bytes, file: Path, path: str) -> Sheet:
    atlases = {path: _atlas(data)}
    for name in dict.fromkeys(atlases[path].meta.related_multi_packs):
        with reading(other := locate(file.parent, name)):
            atlases[beside(path, name)] = _atlas(read_bytes(other, limits.TEXT_BYTES))
    frames: dict[str, SheetFrame] = {}
    animations: dict[str, tuple[str, ...]] = {}
    for own_path, atlas in atlases.items():
        names = []
        for page in atlas.textures or [atlas]:
            image = _image_of(own_path, page.image or atlas.meta.image)
            listed = page.frames
            named = (
                listed.items() if isinstance(listed, dict) else ((f.filename, f) for f in listed)
            )
            for name, frame in named:
                # Aseprite can write frames with no name, or all with the same.
                names.append(name if name and name not in frames else f"{name}{len(frames)}")
                frames[names[-1]] = _packed_frame(frame, image)
        animations |= {name: tuple(order) for name, order in atlas.animations.items()}
        if isinstance(atlas.frames, dict):
            names = _in_playing_order(names)
        animations |= {tag.name: _played(tag, names) for tag in atlas.meta.frame_tags}
    for name, order in animations.items():
        if missing := [frame for frame in order if frame not in frames]:
            raise MultiplaneError(f'the animation "{name}" needs the missing frame "{missing[0]}"')
    return Sheet(frames, {name: order for name, order in animations.items() if order})


def _image_of(sheet_path: str, named: str) -> str:
    return beside(sheet_path, named or Path(sheet_path).stem + ".png")


def _packed_frame(frame: _Frame, image: str) -> SheetFrame:
    box, pivot = frame.frame, frame.anchor or frame.pivot
    size = frame.source_size or box
    return SheetFrame(
        image,
        (box.x, box.y, box.h, box.w) if frame.rotated else (box.x, box.y, box.w, box.h),
        (size.w, size.h),
        (frame.sprite_source_size.x, frame.sprite_source_size.y),
        frame.rotated,
        (pivot.x, pivot.y) if pivot else None,
        frame.duration / 1000 if frame.duration else None,
    )


def _in_playing_order(names: list[str]) -> list[str]:
    """By number, if that is all that tells them apart: a file may have 10 before 2."""
    numbered_alike = len({re.sub(r"\d+", "#", name) for name in names}) == 1
    return sorted(names, key=lambda name: (len(name), name)) if numbered_alike else names


def _played(tag: _Tag, names: list[str]) -> tuple[str, ...]:
    """A tag may reach past the frames, when only some of them were exported."""
    order = names[tag.first : tag.to + 1]
    if tag.direction.endswith("reverse"):
        order.reverse()
    return tuple(order + order[-2:0:-1] if tag.direction.startswith("pingpong") else order)


def _starling(data: bytes, path: str) -> Sheet:
    root = parse_xml(data, "TextureAtlas")
    image = _image_of(path, root.get("imagePath", ""))
    frames: dict[str, SheetFrame] = {}
    runs: dict[str, list[str]] = defaultdict(list)
    pivots: dict[str, tuple[float, float]] = {}
    for element in root.iter("SubTexture"):
        part = typed(element.attrib, _SubTexture, element.tag)
        upright = (part.height, part.width) if part.rotated else (part.width, part.height)
        width, height = part.frame_width or upright[0], part.frame_height or upright[1]
        run = part.name.removesuffix(".png").rstrip("0123456789")
        runs[run].append(part.name)
        # Adobe Animate gives the pivot only on the first frame of a numbered run.
        if part.pivot_x is not None and part.pivot_y is not None:
            pivots[run] = part.pivot_x, part.pivot_y
        pivot = pivots.get(run) if width >= 1 and height >= 1 else None
        frames[part.name] = SheetFrame(
            image,
            (round(part.x), round(part.y), round(part.width), round(part.height)),
            (width, height),
            (-part.frame_x, -part.frame_y),
            part.rotated,
            (pivot[0] / width, pivot[1] / height) if pivot else None,
        )
    animations = {
        run.rstrip(" _-/"): tuple(_in_playing_order(names))
        for run, names in runs.items()
        if len(names) > 1 and run.rstrip(" _-/")
    }
    return Sheet(frames, animations)
