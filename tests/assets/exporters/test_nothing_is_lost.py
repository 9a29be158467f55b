"""Every declared setting, off its default, changes an export's files or is in its report."""

from fnmatch import fnmatchcase

import pytest
from msgspec import inspect
from msgspec.structs import replace

from assets import load_scene
from assets.exporters import export_folder
from assets.exporters.live import compile_scene, model
from assets.exporters.report import EDITOR_STATE
from render import scene as s
from render.scene.tiles import TileShape
from tests.assets.exporters.scenes import DISC, STAGE, TILESET, layer, moving, thing, tile_map

BOOK = s.Sprite("tiles.png", grid=s.Grid((8, 8)), flipbook=s.Flipbook())
TRIANGLE = (0.0, 0.0), (9.0, 0.0), (0.0, 9.0)
COLLECTION = replace(TILESET, image="", tiles=(s.Tile(0, "tiles.png"), s.Tile(1, "disc.png")))
STARTS = {
    s.Sprite: BOOK,
    s.BitmapText: s.BitmapText("font.fnt", "a"),
    s.Video: s.Video("clip.mov"),
    s.Sound: s.Sound("beep.wav"),
    s.Mesh: s.Mesh(TRIANGLE),
    s.Model: s.Model("mill.glb", 8, animation="turn"),
    s.Script: s.Script("game.py"),
    s.TileMap: tile_map(3),
    s.Tileset: TILESET,
    s.Tile: s.Tile(0),
    TileShape: TileShape(size=(4, 4)),
    s.Animation: moving("alpha", 0.5, 1),
    s.Marker: s.Marker("rect"),
    s.Particles: s.Particles(max_particles=2),
    s.Look: s.Look("night"),
    s.Gradient: s.Gradient((s.Stop(0, "#ff0000"),)),
    s.PathStep: s.PathStep((1, 1)),
    s.Stage: STAGE,
    s.Grid: BOOK.grid,
}
"""Where a struct needs more than its defaults to draw."""
WHOLE = {
    "filters": (s.Blur(),),
    "properties": (s.Property("hp", "int", 3),),
    "items": (s.Property("hp", "int", 3),),
    "view.layers": ("0",),
    "frames": (s.TileFrame(1, 0.5), s.TileFrame(2, 0.5)),
    "chunks": tile_map(4).chunks,
    "plan": s.Plan(segments=(s.SegmentDefinition("CONTINUOUS"),)),
    "mesh.vertices": TRIANGLE[::-1], "mesh.uvs": TRIANGLE, "mesh.indices": (2, 1, 0),
    "mesh.colors": ("#ff0000",) * 3, "sprite.frame": "1", "sprite.flipbook.frames": ("1", "0"),
    "sprite.region": (0, 0, 16, 16), "sprite.image": "disc.png", "mask.entity": "stencil",
    "tileMap.tilesets.tiles.id": 1, "tileMap.tilesets.tiles.image": "disc.png",
    "video.file": "./clip.mov", "sound.file": "boop.wav",
    "script.path": "./game.py", "bitmapText.font": "./font.fnt", "shader.uniforms": {"x": 1.0},
    "tileMap.tilesets.image": "disc.png", "stage.size": (96, 64), "camera.position": (3.0, 3.0),
    "model.file": "./mill.glb", "model.animation": "",
}  # fmt: skip
"""Values that cannot be made from a type alone, by path or by the field's name."""
NEEDS_A_FONT_FILE = {"text.fontFile", "button.fontFile", "textInput.fontFile"}


def other_value(kind, old):
    """A valid value that is not `old`; or a struct to go into."""
    match kind:
        case inspect.Metadata() if (kind.extra or {}).get("editor") == "image":
            return "disc.png"
        case inspect.Metadata():
            return other_value(kind.type, old)
        case inspect.UnionType():
            return other_value(kind.types[0], old)
        case inspect.StructType():
            return old if old is not None else STARTS.get(kind.cls) or kind.cls()
        case inspect.BoolType():
            return not old
        case inspect.LiteralType():
            return next(value for value in kind.values if value != old)
        case inspect.IntType():
            return (old or 0) + 2
        case inspect.FloatType():
            return old * 0.75 if old else 0.75 if kind.le <= 1 else 3.0
        case inspect.StrType():
            return "#c08040" if kind.pattern else f"{old or ''}a"
        case inspect.TupleType():
            olds = old or [None] * len(kind.item_types)
            return tuple(map(other_value, kind.item_types, olds))
        case inspect.VarTupleType():
            return (other_value(kind.item_type, old[0] if old else None),)
    raise NotImplementedError(kind)


def variants(start, prefix=""):
    """For each field: its path, and the struct without and with that field changed."""
    for field in inspect.type_info(type(start)).fields:
        path, old = prefix + field.encode_name, getattr(start, field.name)
        if path in ("id", "layers", "entities", "children", "components", *NEEDS_A_FONT_FILE):
            continue
        if path == "source":  # a link, which only a bundle carries
            continue
        new = given = WHOLE.get(path, WHOLE.get(field.encode_name))
        if field.name == "tracks":
            new = given = moving(old[0].field, 0.25, 1).tracks
        new = other_value(field.type, old) if new is None else new
        inner = new[0] if isinstance(new, tuple) else new
        if given is None and isinstance(inner, s.Data):
            for deeper, *pair in variants(inner, path + "."):
                wrapped = [(each,) if isinstance(new, tuple) else each for each in pair]
                yield deeper, *(replace(start, **{field.name: each}) for each in wrapped)
        else:
            yield path, start, replace(start, **{field.name: new})


def in_context(path, value):
    """Some settings only matter beside another."""
    if path in ("tileMap.staggerAxis", "tileMap.staggerIndex", "tileMap.hexSide"):
        return replace(value, orientation="hexagonal")
    if path.startswith("view."):
        return replace(value, name=value.name + path)
    if path in ("tileMap.tilesets.tiles.size", "tileMap.tilesets.embedded"):
        (tileset,) = value.tilesets
        tile = replace((tileset.tiles or (s.Tile(0),))[0], shapes=(STARTS[TileShape],))
        return replace(value, tilesets=(replace(tileset, tiles=(tile,)),))
    if path == "tileMap.tilesets.tiles.shapes.points":
        (tileset,) = value.tilesets
        shapes = (replace(tileset.tiles[0].shapes[0], kind="polygon"),)
        return replace(value, tilesets=(replace(tileset, tiles=(s.Tile(0, shapes=shapes),)),))
    if path == "tileMap.tilesets.tiles.region":
        tile = replace(value.tilesets[0].tiles[0], image="tiles.png")
        return replace(value, tilesets=(replace(COLLECTION, tiles=(tile,)),))
    return value


def entity_cases():
    yield from variants(thing("e", 30, 30))
    yield "components.game.x", thing("e"), thing("e", components=DISC | {"game.x": {"hp": 1}})
    for name, kind in s.COMPONENTS.items():
        if kind is s.Instance:  # no format sees one: test_prefabs.py
            continue
        art = {} if name in ("tileMap", "particles") else DISC
        for path, *pair in variants(STARTS.get(kind) or kind(), name + "."):
            yield path, *(thing("e", 16, 16, art | {name: in_context(path, x)}) for x in pair)


def cases(level):
    """Pairs of scenes, and one scene with every change."""

    def scene(*layers):
        stencil = layer("0", thing("stencil", 16, 16))
        return s.Scene(
            stage=STAGE, layers=(stencil, *sorted(layers, key=lambda x: x.space == "screen"))
        )

    if level == "scene":
        return list(variants(replace(scene(), animation=moving("ambient.level", 0, 1)))), None
    if level == "layer":
        found = list(variants(layer("x", thing("e", 30, 30))))
        every = [
            replace(after, id=path, entities=(thing(path, 30, 30),)) for path, _, after in found
        ]
        return [(path, scene(a), scene(b)) for path, a, b in found], scene(*every)
    found = list(entity_cases())
    every = scene(layer("x", *(replace(after, id=path) for path, _, after in found)))
    return [(path, scene(layer("x", a)), scene(layer("x", b))) for path, a, b in found], every


def reported(project, scene, target):
    """The paths of the settings that the report is about."""
    job = project.job(scene)
    export_folder(job, target, project.root / "reported")
    return [path for line in job.report for path in getattr(line, "settings", ())]


def names(report, path):
    named = any(f"{each}.".startswith(f"{path}.") for each in report)
    return named or any(fnmatchcase(path, pattern) for pattern in EDITOR_STATE)


@pytest.mark.parametrize("level", ["scene", "layer", "entity"])
@pytest.mark.parametrize("target", ["layers", "tiled"])
def test_a_setting_reaches_the_files_or_the_report(project, target, level):
    pairs, every = cases(level)
    if every is None:
        every = pairs[0][1]
        for path, _, after in pairs:
            every = merged(every, after, path.split("."))
    report, seen = reported(project, every, target), {}

    def files(scene):
        key = repr(scene)
        if key not in seen:
            folder = project.export(scene, target).parent
            seen[key] = sorted(p.read_bytes() for p in folder.rglob("*") if p.is_file())
        return seen[key]

    unreported = [case for case in pairs if not names(report, case[0])]
    lost = [path for path, before, after in unreported if files(before) == files(after)]
    assert len(pairs) > 15 and not lost


def test_the_live_compiler_takes_every_setting_and_keeps_every_entity(project):
    pairs, every = cases("entity")
    compiled = compile_scene(project.job(every))
    ids = {node.id for each in compiled.scene.layers for node in model.walk(each.nodes)}
    assert ids >= {path for path, *_ in pairs}


def merged(into, source, parts):
    if isinstance(source, tuple) and parts:
        return (merged(into[0] if into else source[0], source[0], parts),)
    if not parts or into is None:
        return source
    name = source.__struct_fields__[source.__struct_encode_fields__.index(parts[0])]
    return replace(into, **{name: merged(getattr(into, name), getattr(source, name), parts[1:])})


def test_a_bundle_keeps_every_setting_and_a_plan_reports_every_other(project):
    pairs, every = cases("entity")
    report = reported(project, every, "plan")
    assert [path for path, *_ in pairs if not names(report, path)] == []
    bundled = load_scene(project.export(every, "bundle"))
    assert repr(bundled) == repr(load_scene(project.file)).replace("'./", "'")
