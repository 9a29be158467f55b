"""Headless Chromium plays the export, and its pictures are compared with `render`."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from render import scene as s
from render.scene.sprites import Relief
from tests.assets.exporters import live_scenes, pixi_scenes, scenes
from tests.assets.exporters.peers import psnr
from tests.assets.exporters.scenes import DISC, box, layer, scene, thing
from tests.manual import ROOT

AWAY = (0.4, 0.11, -0.04), (1.3, -0.073, 0.052, 1.25), (3.1, 0.04, 0.02, 1, 0.12)
"""A time; the camera's move from home, in stages; and perhaps its zoom and its dolly."""


@pytest.fixture
def likeness(project, browser):
    """Gives the lowest PSNR at the moments of `AWAY`."""

    def likeness(made):
        (width, height), found = made.stage.size, []
        home = made.camera.position or (width / 2, height / 2)
        with browser.game(project.export(made, "pixi").parent) as game:
            for time, across, down, *lens in AWAY:
                camera = home[0] + across * width, home[1] + down * height, *lens
                expected = project.render(made, time=time, camera=camera, post=True)
                found.append(psnr(game.picture(time, camera), expected))
        return min(found)

    return likeness


@pytest.mark.parametrize("name", [*scenes.EXAMPLES, "playable"])
def test_the_examples_away_from_home(project, likeness, name):
    assert likeness(scenes.example(name, project.folder)) >= 35


@pytest.mark.parametrize(
    "make",
    [
        *live_scenes.SCENES.values(),
        *(scenes.blended, pixi_scenes.turned, pixi_scenes.shadows),
        *(pixi_scenes.soft_light, pixi_scenes.depth, pixi_scenes.keyed),
        *(pixi_scenes.reshaped, pixi_scenes.reordered),
    ],
)
def test_every_feature_away_from_home(likeness, make):
    assert likeness(make()) >= 35


@pytest.mark.parametrize("place", [(54, 48), (74, 58)])
def test_a_lamp_on_a_wall_stays_outside_it(likeness, place):
    assert likeness(pixi_scenes.lamp_on_a_wall(place)) >= 35


def test_the_page_shows_the_moment_in_its_address(project, browser):
    """A light reaches a far layer where it is seen, and `none` replaces only its own pixels."""
    project.file = project.folder / "<script>throw 1.scene.json"
    lamp = {"light": s.Light(70, layers="all"), "animation": scenes.moving("alpha", 0.2, 1)}
    made = scene(
        layer(scenes.HOSTILE, thing("__proto__", 150, 48, box(400, 200, "#8090c0")),
              parallax=(0.3, 1)),
        layer("play", thing("constructor", 200, 30, lamp), thing("a", 180, 40, blend="none"),
              thing("b", 225, 66, blend="none")),
        camera=s.Camera((200, 48)),
        ambient=s.Ambient(0.9),
    )  # fmt: skip
    folder = project.export(made, "pixi").parent
    assert psnr(browser.show(folder), project.render(made)) >= 40
    expected = project.render(made, time=1.5, camera=(190, 40, 1.2, 0.1))
    assert psnr(browser.show(folder, "camera=190,40,1.2,0.1&time=1.5"), expected) >= 35
    (picture, *_) = (folder / "pictures").iterdir()
    picture.unlink()
    assert f"{picture.name}: the server answers 404" in browser.show(folder, faults=["404"])


def test_the_clock_runs_unless_it_is_stopped(project, browser):
    wait = s.Track("alpha", (s.Key(0, 1, "step"), s.Key(1e-3, 0)))
    made = scene(
        layer("main", thing("a", 64, 48, DISC | {"animation": s.Animation("once", (wait,))}))
    )
    folder = project.export(made, "pixi").parent
    assert psnr(browser.show(folder, ""), project.render(made, time=1)) >= 45


@pytest.mark.parametrize("y_sort", [False, True])
def test_the_draw_order_follows_its_keys(project, browser, y_sort):
    made = pixi_scenes.reordered(y_sort)
    with browser.game(project.export(made, "pixi").parent) as game:
        for time in pixi_scenes.ORDER_TIMES:
            assert psnr(game.picture(time), project.render(made, time=time)) >= 55, time


def test_plain_shapes_stay_sharp_when_the_camera_comes_close(project, browser):
    made, camera = pixi_scenes.forms(), (64, 48, 4)
    with browser.game(project.export(made, "pixi").parent) as game:
        assert psnr(game.picture(1.5, camera), project.render(made, time=1.5, camera=camera)) >= 50


def test_only_art_that_can_reach_the_view_is_placed(project, browser):
    far = [thing(f"far {n}", 400 + 30 * n, 48) for n in range(40)]
    holder = thing("holder", 0, 0, {}, children=(*far[20:], thing("seen", 64, 48)))
    spin = DISC | {"animation": scenes.moving("rotation", 0, 90)}
    shadow = s.DropShadow(distance=70, angle=0)
    made = scene(
        layer("crowd", *far[:20], holder, y_sort=True),
        layer("shaded", thing("caster", -50, 20, spin), filters=(shadow,)),
        layer("endless", thing("copied", 430, 76), repeat=(200, 0)),
    )
    with browser.game(project.export(made, "pixi").parent) as game:
        assert psnr(game.picture(), project.render(made)) >= 40
        assert game.run("return scene.view.counts.items") == 3
        game.run("scene.entity('far 30').position[0] = 100; scene.remove(scene.entity('seen'))")
        moved = replace(made.layers[0], entities=(thing("moved", 100, 48),))
        expected = project.render(replace(made, layers=(moved, *made.layers[1:])))
        assert psnr(game.picture(), expected) >= 40


def test_a_marker_follows_its_keys(project, browser):
    with browser.game(project.export(pixi_scenes.reshaped(), "pixi").parent) as game:
        assert game.run("scene.update(1); return scene.entity('zone').marker.size") == [30, 20]


def test_a_hero_carries_a_torch_through_the_dungeon(project, browser):
    """The game's sprite, graphics and light look as the same things do in the editor."""
    dungeon = scenes.example("dungeon", project.folder)
    dungeon = replace(dungeon, light_map=s.LightMap())  # a game's light does not bounce
    folder = project.export(dungeon, "pixi").parent
    shutil.copy(project.folder / "tiles.png", folder / "hero.png")
    pillar = next(each for each in dungeon.layers[1].entities if "illar" in each.name)
    x, y = pillar.position

    def with_hero(place):
        parts = {"sprite": s.Sprite("tiles.png", anchor=(0.5, 1))}
        shield = thing("shield", place[0] + 20, place[1], box(6, 10, "#e0c040"))
        torch = thing("torch", place[0] - 18, place[1], {"light": s.Light(90, "#ffb060", 1.4)})
        props = dungeon.layers[1]
        props = replace(
            props, entities=(*props.entities, thing("me", *place, parts), shield, torch)
        )
        return replace(dungeon, layers=(dungeon.layers[0], props, *dungeon.layers[2:]))

    with browser.game(folder) as game:
        game.run("""
            const texture = await PIXI.Assets.load("hero.png");
            texture.source.scaleMode = "nearest";
            window.hero = new PIXI.Sprite({ texture, anchor: { x: 0.5, y: 1 } });
            window.shield = new PIXI.Graphics().rect(-3, -5, 6, 10).fill("#e0c040");
            scene.layer("Props").addChild(hero, shield);
            window.torch = scene.addLight("Props", {radius: 90, color: "#ffb060", intensity: 1.4});
        """)
        for time, (left, top) in enumerate([(x, y - 5), (x, y + 7), (x + 90, y + 30)]):
            game.run(f"""
                hero.position.set({left}, {top});
                shield.position.set(hero.x + 20, hero.y);
                torch.position = [hero.x - 18, hero.y];
            """)
            options = {"time": time, "camera": (left, top), "post": True}
            near = np.s_[104:184, 216:296]
            expected = project.render(with_hero((left, top)), **options)
            assert psnr(game.picture(time, (left, top))[near], expected[near]) >= 40
        game.picture(time, (left + 9, top))
        assert game.run("return scene.view.counts.shadowsBuilt") == 0
        game.run("scene.remove(torch); hero.destroy(); shield.visible = false")
        assert psnr(game.picture(time, (left, top)), project.render(dungeon, **options)) >= 40


def test_what_the_game_reads_and_changes(project, browser):
    gold = s.Properties((s.Property("gold", "int", 7),))
    spikes = s.Tile(0, properties=gold.items, shapes=(s.TileShape("rect", (1, 2), (4, 3)),))
    tiles = scenes.tile_map(1, tilesets=(replace(scenes.TILESET, tiles=(spikes,)),))
    chest = thing("c", 30, 30, DISC | {"properties": gold}, name="Chest")
    door = thing("door", 5, 0, {"marker": s.Marker(type="exit"), "properties": gold})
    fixed = thing("map", 80, 10, {"tileMap": tiles}), thing("room", 9, 9, {}, children=(door,))
    night = s.Look("night", ambient=s.Ambient(0.8, "#000040"), post=s.Post(vignette=0.5))
    made = scene(layer("main", chest, *fixed), layer("e", name="Empty"), looks=(night,))
    with browser.game(project.export(made, "pixi").parent) as game:
        (marker,) = game.run("return scene.markers")
        assert (marker["position"], marker["properties"]) == ([14, 9], {"gold": 7})
        (cell,) = game.run("return scene.cells('map')")
        assert cell["properties"] == game.run("return scene.entity('Chest').properties")
        assert sorted(cell["shapes"][0]["points"]) == [[81, 12], [81, 15], [85, 12], [85, 15]]
        assert "Empty" in game.run("try { scene.layer('Emty') } catch (e) { return e.message }")

        game.picture(0, (84, 48))
        place = game.run(
            "const { x, y } = scene.layer('Empty').toGlobal({x: 50, y: 50}); return [x, y]"
        )
        assert place == [30, 50]

        game.run("scene.manifest.entities.c.position = [60, 70]; scene.setLook('night', 2)")
        moved = replace(made, layers=(layer("main", replace(chest, position=(60, 70)), *fixed),))
        day, dark = project.render(moved), project.render(s.with_look(moved, night), post=True)
        assert psnr(game.picture(1), 0.25 * day + 0.75 * dark) >= 45
        assert psnr(game.picture(2), dark) >= 45

        game.run("""
            const context = app.renderer.gl.getExtension("WEBGL_lose_context");
            const next = (name) => new Promise((done) => app.canvas.addEventListener(name, done));
            context.loseContext();
            await next("webglcontextlost");
            setTimeout(() => context.restoreContext());
            await next("webglcontextrestored");
        """)
        assert psnr(game.picture(2), dark) >= 45


def test_destroy_frees_all_that_a_scene_made(project, browser):
    with browser.game(project.export(scenes.lit(), "pixi").parent) as game:
        made, left, hero_lives = game.run("""
            app.render();
            const { gl } = app.renderer, made = [];
            for (const kind of ["Texture", "Framebuffer", "Program", "Buffer", "Sampler"]) {
                const create = gl[`create${kind}`].bind(gl);
                gl[`create${kind}`] = () => made[made.push([kind, create()]) - 1][1];
            }
            const second = await loadScene("layers.json");
            const hero = new PIXI.Sprite(PIXI.Texture.EMPTY);
            second.layer("actors").addChild(hero);
            app.stage.addChild(second.view);
            app.render();
            second.destroy();
            app.render();
            const left = made.filter(([kind, object]) => gl[`is${kind}`](object));
            return [made.length, left.map(([kind]) => kind), !hero.destroyed];
        """)
        assert made > 20 and left == [] and hero_lives
        assert psnr(game.picture(), project.render(scenes.lit())) >= 40


def test_a_games_sprite_casts_a_shadow_and_takes_relief(project, browser):
    slope = np.mgrid[-1:1:16j, -1:1:32j][::-1] * 90 + 128
    bumps = np.dstack([*slope, np.full((16, 32), 220)]).astype(np.uint8)
    Image.fromarray(bumps).save(project.folder / "bumps.png")
    lamp = thing("lamp", 20, 20, {"light": s.Light(200, intensity=1.4, height=40)})
    empty = scene(pixi_scenes.floor(), layer("main", lamp), ambient=s.Ambient(0.8))
    sprite = s.Sprite("tiles.png", normal_map="bumps.png", relief=Relief(gloss=0.3))
    hero = {"sprite": sprite, "occluder": s.Occluder((20, 10), height=15)}
    hook = box(4, 4, "#ffffff") | {"occluder": s.Occluder(points=pixi_scenes.HOOK[::-1])}
    others = thing("hero", 70, 30, hero, scale=(-1, 1)), thing("hook", 40, 60, hook, rotation=90)
    whole = replace(empty, layers=(empty.layers[0], layer("main", lamp, *others)))
    folder = project.export(empty, "pixi").parent
    for name in ("tiles.png", "bumps.png"):
        shutil.copy(project.folder / name, folder)
    with browser.game(folder) as game:
        game.run(f"""
            const texture = await PIXI.Assets.load("tiles.png");
            const hero = new PIXI.Sprite({{ texture, anchor: 0.5, x: 70, y: 30 }});
            hero.scale.x = -1;
            hero.normalMap = await PIXI.Assets.load("bumps.png");
            hero.relief = {{ gloss: 0.3 }};
            hero.occluder = {{ size: [20, 10], height: 15 }};
            const hook = new PIXI.Graphics({{ x: 40, y: 60, angle: 90 }});
            hook.rect(-2, -2, 4, 4).fill("white");
            hook.occluder = {{ points: {json.dumps(pixi_scenes.HOOK[::-1])} }};
            scene.layer("main").addChild(hero, hook);
        """)
        assert psnr(game.picture(), project.render(whole)) >= 45


def test_a_view_twice_as_large_is_sharp_and_its_objects_get_the_pointer(project, browser):
    made = replace(pixi_scenes.shadows(), post=s.Post(vignette=0.4), filters=(s.Blur((1, 1)),))
    with browser.game(project.export(made, "pixi").parent) as game:
        game.run("""
            document.body.style.margin = 0;
            document.body.append(app.canvas);
            app.renderer.resize(256, 192);
            scene.view.scale = scene.view.resolution = 2;
        """)
        expected = project.render(made, time=1, camera=(70, 50, 1.5), size=(256, 192), post=True)
        assert psnr(game.picture(1, (70, 50, 1.5)), expected) >= 40
        game.run("""
            window.clicks = [];
            const coin = new PIXI.Sprite({ texture: PIXI.Texture.WHITE, eventMode: "static" });
            Object.assign(coin, { x: 80, y: 60, width: 10, height: 10 });
            coin.on("click", (event) => clicks.push(event.getLocalPosition(coin.parent)));
            scene.layer("props").addChild(coin);
            app.render();
        """)
        # The layer's (x, y) is at 2·((64, 48) + 1.5·((x, y) - (70, 50))).
        for place in ((173, 141), (150, 141), (173, 160)):
            game.page.mouse.click(*place)
        assert game.run("return clicks.map(({ x, y }) => [x, y])") == [pytest.approx([85, 65])]


@pytest.fixture
def vite(project):
    """An export, laid out as the manual says; the command; and the picture that it should show."""
    modules = ROOT / "node_modules"
    if not (modules / "vite").is_dir():
        pytest.skip("needs `npm install` in the repository")
    parts = box(60, 40, "#ff8000") | {"sound": s.Sound("beep.wav")}
    made = scene(layer("a", thing("h", 50, 50, parts), blend="overlay"))
    folder = project.export(made, "pixi").parent
    (folder / "node_modules").symlink_to(modules)
    (folder / "vite.config.mjs").write_text("export default { cacheDir: 'cache' };")
    (folder / "public").mkdir()
    for name in ("layers.json", "pictures", "media"):
        (folder / name).rename(folder / "public" / name)
    return folder, ["node", modules / "vite/bin/vite.js"], project.render(made)


def test_a_bundle_by_vite_with_a_mode_that_reads_what_is_below(vite, browser):
    folder, command, expected = vite
    command += "build", "--minify", "false"
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    assert psnr(browser.show(folder / "dist"), expected) >= 45


def test_vites_development_server(vite, browser):
    folder, command, expected = vite
    command += "--host", "127.0.0.1"
    plain = os.environ | {"NO_COLOR": "1"}
    with subprocess.Popen(
        command, cwd=folder, env=plain, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(line for line in server.stdout if "http://" in line).split()[-1]
            assert psnr(browser.show(address), expected) >= 45
        finally:
            server.terminate()
