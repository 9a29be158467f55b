"""Sprite sheets: TexturePacker's and Aseprite's JSON, Starling's XML and libGDX's text."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from assets import limits
from assets.files import as_text, beside, locate, read_bytes, reading
from assets.json_input import decode_json, json_text
from assets.readers.aseprite_tags import Point, Slice, Tag, tagged
from assets.readers.gdx_atlas import gdx_sheet
from assets.readers.signatures import refuse_foreign
from assets.xml_input import is_xml, parse_xml, typed
from render.collector import collector_paused
from render.scene import MultiplaneError, Sheet, SheetFrame
from render.scene.fields import Count, Length, Number
from render.scene.sources import Triangle


class _Box(Struct):
    x: Count
    y: Count
    w: Count
    h: Count


class _Size(Struct):
    w: Length
    h: Length


class _Frame(Struct, rename="camel"):
    frame: _Box
    """Its width and height are the upright ones."""
    filename: str = ""
    rotated: bool = False
    trimmed: bool = True
    """When false, the next two may still tell where a cropped frame once stood."""
    sprite_source_size: Point = field(default_factory=Point)
    source_size: _Size | None = None
    pivot: Point | None = None
    anchor: Point | None = None
    duration: Length | None = None
    corners: list[tuple[Number, Number]] = field(name="verticesUV", default_factory=list)
    triangles: Annotated[
        list[tuple[Count, Count, Count]], Meta(max_length=limits.FRAME_TRIANGLES)
    ] = []


class _Meta(Struct):
    image: str = ""
    frame_tags: list[Tag] = field(name="frameTags", default_factory=list)
    slices: list[Slice] = []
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
    with reading(file), collector_paused():
        refuse_foreign(data, "export the sheet as JSON")
        if _is_json(data, file):
            sheet = _packed(data, file, path)
        else:
            sheet = _starling(data, path) if is_xml(data) else gdx_sheet(data, path)
        if not sheet.frames:
            raise MultiplaneError("not a sprite sheet: it has no frames")
    return sheet


def sheet_files(file: Path, path: str) -> list[str]:
    """The further JSON files of a multipack sheet, named as `path` is."""
    data = read_bytes(file, limits.TEXT_BYTES)
    with reading(file):
        refuse_foreign(data, "export the sheet as JSON")
        names = _atlas(data).meta.related_multi_packs if _is_json(data, file) else []
    return [beside(path, name) for name in names]


def _is_json(data: bytes, file: Path) -> bool:
    """Some packers write JSON or XML under libGDX's suffix."""
    if file.suffix.lower() == ".atlas":
        return as_text(data[:200], "replace").lstrip().startswith("{")
    return not is_xml(data)


def _atlas(data: bytes) -> _Atlas:
    return decode_json(json_text(data), _Atlas, strict=False)


def _packed(data: bytes, file: Path, path: str) -> Sheet:
    atlases = {path: _atlas(data)}
    for name in dict.fromkeys(atlases[path].meta.related_multi_packs):
        with reading(other := locate(file.parent, name)):
            atlases[beside(path, name)] = _atlas(read_bytes(other, limits.TEXT_BYTES))
    frames: dict[str, SheetFrame] = {}
    animations: dict[str, tuple[str, ...]] = {}
    plays: dict[str, int] = {}
    for own_path, atlas in atlases.items():
        own: dict[str, SheetFrame] = {}
        for page in atlas.textures or [atlas]:
            image = _image_of(own_path, page.image or atlas.meta.image)
            listed = page.frames
            named = (
                listed.items() if isinstance(listed, dict) else ((f.filename, f) for f in listed)
            )
            for name, frame in named:
                # Aseprite can write frames with no name, or all with the same.
                if not name or name in frames or name in own:
                    name += str(len(frames) + len(own))
                own[name] = _packed_frame(frame, image)
        animations |= {name: tuple(order) for name, order in atlas.animations.items()}
        marked = atlas.meta.frame_tags, atlas.meta.slices
        sheet = tagged(own, *marked) if any(marked) else Sheet(own)
        frames |= sheet.frames
        animations |= sheet.animations
        plays |= sheet.plays
    for name, order in animations.items():
        if missing := [frame for frame in order if frame not in frames]:
            raise MultiplaneError(f'the animation "{name}" needs the missing frame "{missing[0]}"')
    return Sheet(frames, {name: order for name, order in animations.items() if order}, plays)


def _image_of(sheet_path: str, named: str) -> str:
    return beside(sheet_path, named or Path(sheet_path).stem + ".png")


def _packed_frame(frame: _Frame, image: str) -> SheetFrame:
    box, pivot = frame.frame, frame.anchor or frame.pivot
    size, corner = (
        (frame.source_size or box, frame.sprite_source_size) if frame.trimmed else (box, Point())
    )
    return SheetFrame(
        image,
        (box.x, box.y, box.h, box.w) if frame.rotated else (box.x, box.y, box.w, box.h),
        (size.w, size.h),
        (corner.x, corner.y),
        frame.rotated,
        (pivot.x, pivot.y) if pivot else None,
        frame.duration / 1000 if frame.duration else None,
        _triangles(frame) if frame.triangles else (),
    )


def _triangles(frame: _Frame) -> tuple[Triangle, ...]:
    corners = [(x - frame.frame.x, y - frame.frame.y) for x, y in frame.corners]
    if (last := max(map(max, frame.triangles))) >= len(corners):
        raise MultiplaneError(f'a polygon needs corner {last}, which "verticesUV" lacks')
    return tuple(tuple(corners[index] for index in triangle) for triangle in frame.triangles)


def _in_playing_order(names: list[str]) -> list[str]:
    """By number, if that is all that tells them apart: a file may have 10 before 2."""
    numbered_alike = len({re.sub(r"\d+", "#", name) for name in names}) == 1
    return sorted(names, key=lambda name: (len(name), name)) if numbered_alike else names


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
