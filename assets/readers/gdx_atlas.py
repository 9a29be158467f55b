"""The `.atlas` text of libGDX and Spine, in its older form and its present one."""

from collections import defaultdict

from assets.files import as_text, beside, reading
from render.scene import MultiplaneError, Sheet, SheetFrame

_Fields = dict[str, str]


def gdx_sheet(data: bytes, path: str) -> Sheet:
    """Regions that share a name are the frames NAME_INDEX, and play as the animation NAME."""
    frames: dict[str, SheetFrame] = {}
    runs: dict[str, dict[int, str]] = defaultdict(dict)
    image, premultiplied = "", False
    for line, name, fields in _entries(as_text(data, "replace")):
        if not fields.keys() & {"bounds", "xy"}:
            image, premultiplied = beside(path, name), fields.get("pma") == "true"
            continue
        with reading(f'line {line}, "{name}"'):
            if not image:
                raise MultiplaneError("a region stands before the name of any image")
            (index,) = _numbers(fields, "index", (-1,))
            if index >= 0:
                name = runs[name].setdefault(index, f"{name}_{index}")
            frames.setdefault(name, _frame(fields, image, premultiplied))
    animations = {name: tuple(run[index] for index in sorted(run)) for name, run in runs.items()}
    return Sheet(frames, {name: order for name, order in animations.items() if len(order) > 1})


def _entries(text: str) -> list[tuple[int, str, _Fields]]:
    """Each page and region: its line, its name and the fields that follow."""
    entries: list[tuple[int, str, _Fields]] = []
    for number, line in enumerate(text.splitlines(), 1):
        key, colon, value = map(str.strip, line.partition(":"))
        if key and not colon:
            entries.append((number, key, {}))
        elif colon and entries:
            entries[-1][2][key] = value
    return entries


def _frame(fields: _Fields, image: str, premultiplied: bool) -> SheetFrame:
    older = *_numbers(fields, "xy", (0, 0)), *_numbers(fields, "size", (0, 0))
    x, y, width, height = _numbers(fields, "bounds", older)
    older = *_numbers(fields, "offset", (0, 0)), *_numbers(fields, "orig", (0, 0))
    left, bottom, *whole = _numbers(fields, "offsets", older)
    if min(x, y, width, height, *whole) < 0:
        raise MultiplaneError("its place or size is negative")
    size = (whole[0], whole[1]) if any(whole) else (width, height)
    angle = {"true": "90", "false": "0"}.get(fields.get("rotate", "false"))
    (degrees,) = _numbers({"rotate": angle} if angle else fields, "rotate", (0,))
    if degrees % 90:
        raise MultiplaneError(f"it is turned by {degrees} degrees, not by quarters")
    turns = -degrees // 90 % 4  # libGDX turns anticlockwise, and measures up from the bottom
    region = (x, y, height, width) if turns % 2 else (x, y, width, height)
    offset = left, size[1] - bottom - height
    return SheetFrame(image, region, size, offset, turns, premultiplied=premultiplied)


def _numbers(fields: _Fields, key: str, default: tuple[int, ...]) -> tuple[int, ...]:
    if key not in fields:
        return default
    parts = [part.strip() for part in fields[key].split(",")]
    whole = all(len(part) < 10 and part.removeprefix("-").isdecimal() for part in parts)
    if len(parts) != len(default) or not whole:
        raise MultiplaneError(f'"{key}" takes {len(default)} whole numbers, not "{fields[key]}"')
    return tuple(map(int, parts))
