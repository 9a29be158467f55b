import numpy as np
import pytest
from msgspec.structs import replace

from render.scene import (
    Flipbook,
    Grid,
    Light,
    Occluder,
    Shape,
    Sprite,
    Tile,
    TileMap,
    Tileset,
)
from render.scene.tile_grid import TileGrid
from render.scene.tiles import TileShape, with_cells
from tests.render.lighting.reference import (
    GREY,
    box,
    box_corners,
    coverage,
    entity,
    error,
    night,
    pixel_centres,
    visibility,
)

EVEN = Light(radius=400.0, inner=0.9)
"""Equally bright all over the stage."""
HOOK = np.array([0, 40, 40 + 40j, 30 + 40j, 30 + 10j, 10 + 10j, 10 + 30j, 30j])
BOW_TIE = np.array([0, 30 + 24j, 30, 20j])


def eye(x, y, **fields):
    return entity("lamp", x, y, light=replace(EVEN, **fields))


def polygon(corners, name="polygon", self_shadow=False, **fields):
    points = tuple((corner.real, corner.imag) for corner in corners.tolist())
    return entity(name, occluder=Occluder(points=points, self_shadow=self_shadow), **fields)


def grey_hook():
    pixels = np.zeros((40, 40, 4), np.uint8)
    pixels[:10] = pixels[:, 30:] = pixels[:30, :10] = (GREY, GREY, GREY, 255)
    return pixels


def edges_of(engine):
    engine.capture()
    return engine.renderer.diagnostics(engine.view).lights["occluders"]


@pytest.mark.parametrize("self_shadow", [False, True])
@pytest.mark.parametrize("place", [(15.3, 70.2), (66.1, 50.7), (50.2, 33.3), (120.4, 9.1)])
@pytest.mark.parametrize("corners", [box_corners(20, 20, 30, 14, 25), HOOK, HOOK[::-1], BOW_TIE])
def test_a_polygon_casts_exact_shadow_from_outside_and_inside(draw, corners, place, self_shadow):
    corners = corners + (45 + 25j)
    picture = draw(night(eye(*place), polygon(corners, self_shadow=self_shadow)))
    assert error(picture, GREY * visibility(*place, [(corners, self_shadow)])) <= 1


@pytest.mark.parametrize("place", [(15.3, 70.2), (120.4, 9.1)])
def test_a_hard_shadow_is_antialiased(draw, place):
    corners = box_corners(65, 45, 30, 14, 25)
    picture = draw(night(eye(*place), polygon(corners, self_shadow=True)))
    expected = GREY * coverage(*place, [(corners, True)])
    on_edge = (expected > 0) & (expected < GREY)
    assert on_edge.sum() > 100
    assert np.abs(picture[..., :1] - expected)[on_edge].mean() < 0.04 * GREY


@pytest.mark.parametrize("seed", range(6))
def test_occluders_that_cross_and_overlap(draw, seed):
    random, entities, polygons = np.random.default_rng(seed), [], []
    for index in range(22):
        place = complex(64, 48) + random.uniform(22, 60) * np.exp(1j * random.uniform(0, 7))
        shape = (box_corners(0, 0, 26, 5), (HOOK - 20 - 20j) * 0.5, np.array([-15, 15 + 0j]))[
            index % 3
        ]
        turn, flip, hard = random.uniform(0, 360), random.choice([-1, 1]), random.random() < 0.3
        placed = {"rotation": turn, "scale": (float(flip), 1.0)}
        entities.append(
            replace(polygon(shape, f"p{index}", hard, **placed), position=(place.real, place.imag))
        )
        flipped = shape.real * flip + 1j * shape.imag
        polygons.append((flipped * np.exp(1j * np.radians(turn)) + place, hard))
    picture = draw(night(eye(64.2, 48.1), *entities))
    assert error(picture, GREY * visibility(64.2, 48.1, polygons)) <= 1


def test_an_occluder_that_leaves_the_radius_is_cut_at_it(draw):
    wall = np.array([-500 + 20j, 700 + 70j])
    picture = draw(night(eye(60, 60, radius=30.0, inner=1.0), polygon(wall)))
    free = draw(night(eye(60, 60, radius=30.0, inner=1.0)))
    assert error(picture, free * visibility(60, 60, [(wall, True)])) <= 1


def test_degenerate_occluders_do_no_harm(draw):
    nothing = box(30, 30, 0, 0, "dot"), replace(box(90, 20, 9, 9), scale=(0, 0))
    empty, lone = entity("empty", occluder=Occluder()), polygon(np.array([5 + 5j]), "lone")
    through = polygon(np.array([50 + 40j, 60 + 40j, 70 + 40j]))
    assert (draw(night(eye(60, 40), *nothing, empty, lone, through))[..., :3] == GREY).all()


def test_a_light_without_shadows_ignores_them_and_its_own_occluders_are_its_alone(draw):
    own = Occluder(points=((20, -10), (20, 10)))
    red = entity("red", 30, 40, light=replace(EVEN, color="#ff0000", occluders=(own,)))
    green = entity("green", 30, 40, light=replace(EVEN, color="#00ff00"))
    blue = entity("blue", 30, 40, light=replace(EVEN, color="#0000ff", shadows=False))
    picture = draw(night(red, green, blue, box(30, 60, 10, 4)))
    assert picture[40, 80, :3].tolist() == [0, GREY, GREY]
    assert picture[80, 30, :3].tolist() == [0, 0, GREY]


def test_a_soft_shadow_is_the_share_of_the_source_that_shows(draw):
    picture = draw(
        night(eye(20, 48, shadow_softness=10.0), polygon(np.array([60 - 200j, 60 + 48j])))
    )
    # Twice as far away as the wall's end, the source's disc is mirrored in it at its own size.
    rise = np.clip((np.arange(96) + 0.5 - 48) / 10, -1, 1)
    share = 0.5 + (rise * np.sqrt(1 - rise**2) + np.arcsin(rise)) / np.pi
    assert np.abs(picture[:, 100, 0] / GREY - share).max() < 0.07
    assert (picture[:, :59, 0] == GREY).all()


def test_a_soft_glow_keeps_its_faint_rim(draw):
    def picture(softness):
        glow = Light(radius=50.0, mode="glow", intensity=0.2, shadow_softness=softness)
        return draw(
            night(entity("glow", 60, 48, light=replace(glow, punch=True)), box(100, 48, 4, 4))
        )

    assert error(picture(10.0)[:, :95], picture(0.0)[:, :95]) <= 1


@pytest.mark.parametrize("scale", [(1.0, 1.0), (-1.5, 1.5)])
def test_a_traced_sprite_spares_its_own_face(draw, scale):
    sprite = Sprite("hook", sampling="nearest")
    hook = entity("hook", 70, 50, sprite=sprite, occluder=Occluder(), scale=scale)
    local = HOOK - (20 + 20j)
    corners = local.real * scale[0] + 1j * local.imag * scale[1] + (70 + 50j)
    picture = draw(night(eye(10.3, 55.2), hook), {"hook": grey_hook()})
    assert error(picture, GREY * visibility(10.3, 55.2, [(corners, False)])) <= 1


@pytest.mark.parametrize(
    "content",
    [
        {"shape": Shape(kind="ellipse", size=(40, 40), fill="#808080")},
        {"sprite": Sprite("disc", size=(40, 40))},
        {"sprite": Sprite("disc", size=(40, 40), fill="nineSlice", slices=(300, 300, 300, 300))},
    ],
)
def test_smooth_outlines_are_traced_closely_with_few_edges(open_engine, content):
    y, x = np.mgrid[:601, :601] - 300
    disc = np.dstack([np.full((601, 601, 3), GREY), 255 * (np.hypot(x, y) < 300)]).astype(np.uint8)
    scene = night(eye(10, 48), entity("disc", 60, 48, occluder=Occluder(), **content))
    engine = open_engine(scene, {"disc": disc})
    circle = 60 + 48j + 20 * np.exp(1j * np.linspace(0, 2 * np.pi, 48, endpoint=False))
    expected = GREY * visibility(10, 48, [(circle, False)], doubt=1.1)
    expected[np.abs(np.abs(pixel_centres() - (60 + 48j)) - 20) < 0.7] = np.nan
    assert error(engine.capture(), expected) <= 1
    assert edges_of(engine) < 100


def test_a_lantern_inside_a_traced_sprite_shines_out(draw):
    hook = entity("hook", 70, 50, sprite=Sprite("hook"), occluder=Occluder())
    picture = draw(night(eye(55, 50), hook), {"hook": grey_hook()})
    assert picture[50, [10, 70, 85, 110], 0].tolist() == [GREY, GREY, GREY, 0]


def test_the_outline_follows_a_flipbook(open_engine):
    frames = np.zeros((20, 40, 4), np.uint8)
    frames[:8, :20] = frames[12:, 20:] = (GREY, GREY, GREY, 255)
    sprite = Sprite("frames", grid=Grid((20, 20)), flipbook=Flipbook(fps=1))
    scene = night(eye(10, 48), entity("flag", 60, 48, sprite=sprite, occluder=Occluder()))
    engine = open_engine(scene, {"frames": frames})
    assert engine.capture(0)[[38, 58], 100, 0].tolist() == [0, GREY]
    assert engine.capture(1)[[38, 58], 100, 0].tolist() == [GREY, 0]


def tile_map(cells, **fields):
    columns, rows, values = np.array(cells).T
    tileset = Tileset(image="clear", tile_size=(8, 8), tiles=(Tile(1, solid=False),))
    chunks = with_cells((), columns, rows, values.astype(np.uint32))
    return TileMap(**{"tile_size": (8, 8)} | fields, tilesets=(tileset,), chunks=chunks)


CLEAR_TILES = {"clear": np.zeros((8, 16, 4), np.uint8)}


def test_solid_tiles_cast_shadow_without_their_inner_edges(open_engine):
    # Two by three tiles that lie in four chunks, and one that is not solid.
    cells = [(column, row, 1) for column in (-1, 0) for row in (-1, 0, 1)] + [(-4, 0, 2)]
    walls = entity("walls", 70, 40, tileMap=tile_map(cells), occluder=Occluder())
    engine = open_engine(night(eye(10.3, 43.1), walls), CLEAR_TILES)
    expected = visibility(10.3, 43.1, [(box_corners(70, 44, 16, 24), False)])
    assert error(engine.capture(), GREY * expected) <= 1
    assert edges_of(engine) == 8


@pytest.mark.parametrize("self_shadow", [False, True])
@pytest.mark.parametrize(
    ("place", "outwards"), [(56 + 44j, -1), (72 + 52j, 1 + 1j), (24 + 20j, 1 + 1j)]
)
def test_a_lamp_on_a_tile_wall_shines_as_from_just_outside_it(draw, place, outwards, self_shadow):
    def picture(at):
        room = [(x, y, 1) for x in range(12) for y in range(9) if x in (0, 11) or y in (0, 8)]
        tiles = tile_map(room + [(x, y, 1) for x in (5, 6) for y in (3, 4)])
        walls = entity("walls", 16, 12, tileMap=tiles, occluder=Occluder(self_shadow=self_shadow))
        return draw(night(eye(at.real, at.imag), walls), CLEAR_TILES)[..., 0].astype(int)

    on_wall = picture(place)
    assert (np.abs(on_wall - picture(place + 0.02 * outwards)) > GREY / 4).sum() == 0
    assert (on_wall[13:19, 17:111] == (0 if self_shadow else GREY)).all()  # the top wall's face
    assert on_wall[:11].max() == on_wall[:, :15].max() == 0


@pytest.mark.parametrize(
    "grid",
    [
        {"orientation": "isometric"},
        {"orientation": "staggered"},
        {"orientation": "hexagonal", "hex_side": 6},
        {"orientation": "hexagonal", "hex_side": 6, "stagger_axis": "x", "stagger_index": "even"},
    ],
)
def test_every_kind_of_grid_casts_the_shadow_of_its_cells(draw, grid):
    cells = [(0, 0), (-1, 0), (0, -1), (0, 1), (2, 3)]
    tiles = tile_map([(*cell, 1) for cell in cells], tile_size=(20, 12), **grid)
    shape = TileGrid.of(tiles)
    corners = shape.outline @ [1, 1j] + (60 + 30j)
    polygons = [corners + complex(*shape.origins(*cell)) for cell in cells]
    # The cells are one occluder, so none shades the face of another.
    shadows = [visibility(8.3, 50.1, [(own, True)]) for own in polygons]
    faces = [
        visibility(8.3, 50.1, [(own, False)]) - seen
        for own, seen in zip(polygons, shadows, strict=True)
    ]
    scene = night(eye(8.3, 50.1), entity("walls", 60, 30, tileMap=tiles, occluder=Occluder()))
    assert error(draw(scene, CLEAR_TILES), GREY * (np.prod(shadows, axis=0) + sum(faces))) <= 1


def test_a_tile_with_a_collision_shape_casts_the_shadow_of_that(draw):
    tiles = tile_map([(-1, 0, 2), (0, 0, 1)])
    slope = Tile(1, shapes=(TileShape("polygon", points=((0, 8), (8, 0), (8, 8))),))
    tiles = replace(tiles, tilesets=(replace(tiles.tilesets[0], tiles=(slope,)),))
    scene = night(eye(20.3, 60.1), entity("walls", 60, 30, tileMap=tiles, occluder=Occluder()))
    expected = visibility(20.3, 60.1, [(np.array([52 + 38j, 60 + 30j, 68 + 30j, 68 + 38j]), False)])
    assert error(draw(scene, CLEAR_TILES), GREY * expected) <= 1


def test_the_visibility_polygon_can_be_asked_for(open_engine):
    room = polygon(np.array([0, 100, 100 + 80j, 80j]), self_shadow=True)
    engine = open_engine(night(room, polygon(np.array([60 + 30j, 60 + 50j]), "screen")))
    lights = engine.renderer.prepared(engine.world).lights
    x, y = lights.visibility(engine.world.layer("main"), 20, 40, reach=500).T
    area = (x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2
    assert area == pytest.approx(100 * 80 - 40 * (20 + 40) / 2, abs=0.01)


@pytest.mark.parametrize("self_shadow", [False, True])
def test_a_soft_light_by_a_wall_fills_its_room_and_stays_in_it(draw, self_shadow):
    sides = (64, 22, 72, 12), (64, 74, 72, 12), (34, 48, 12, 64), (94, 48, 12, 64)
    walls = (box(*side, f"wall{n}", self_shadow=self_shadow) for n, side in enumerate(sides))
    picture = draw(night(eye(64, 33, shadow_softness=14.0), *walls))[..., 0]
    assert picture[34:66, 42:86].min() >= GREY - 1
    picture[15:81, 27:101] = 0
    assert picture.max() <= 1
