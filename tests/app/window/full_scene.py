"""The sample scene with one of every feature that reads files, keeps caches or starts threads."""

import shutil

from msgspec.structs import replace

import resources
from assets import save_scene
from assets.importers import import_file
from assets.merging import linked
from editor.drops import DraggedAsset
from editor.edits import entities
from editor.edits.scenes import change_to
from editor.target import SCENE, EditTarget
from editor.tools.scatter_brush import ScatterBrush
from render.scene import Ambient, EntityData, LayerData, Light, Look, Occluder, Scene, Sprite
from render.scene.structure import Instance
from tests.assets.layered.writers import GREEN, RED, openraster, solid
from tests.assets.media_files import counting, tone, write_video, write_wav

ADDED = ("light", "water", "button", "text_input", "particles.fire", "text", "fog")


def paint(file, version=0):
    leaf = f'<layer name="Leaf" src="leaf" x="{version}" opacity="{1 - version / 100}"/>'
    stack = leaf + '<layer name="Wall" src="wall"/>'
    file.write_bytes(openraster(stack, (48, 32), leaf=solid(GREEN), wall=solid(RED, 48, 32)))


def fill(hand):
    """The history is empty afterwards. The scene is linked to `painting.ora`."""
    editor, document = hand.editor, hand.editor.document
    art = document.folder
    glow = EntityData("glow", components={"sprite": Sprite("disc.png"), "light": Light(40)})
    save_scene(Scene(layers=(LayerData("main", entities=(glow,)),)), art / "lamp.scene.json")
    shutil.copy(resources.ROOT / "examples" / "playable" / "windmill.glb", art)
    write_video(art / "clip.mov", counting(6), "png", "rgba")
    write_wav(art / "hum.wav", tone(220, 0.2))
    paint(art / "painting.ora")

    source, plain = art / "painting.ora", document.world.to_scene()
    painted = linked(import_file(source, art), source, art)
    both = replace(plain, source=painted.source, layers=painted.layers + plain.layers)
    change_to(document, plain, both, "Link")
    document.select_layers(["actors"])
    for at, name in enumerate(("windmill.glb", "clip.mov", "hum.wav", "painting.ora")):
        hand.drop([art / name], hand.viewport.layer_matrix(None).point(50 + 70 * at, 60))
    for x in (80.0, 240.0):
        entities.add(document, {"instance": Instance("lamp.scene.json")}, position=(x, 100.0))
    for name in ADDED:
        document.select_layers(["actors" if name != "water" else "far"])
        editor.trigger(f"add.{name}")
    document.set(EditTarget.entities(["rock1", "rock2"]), "occluder", Occluder())
    document.set(SCENE, "light_map.bounce", 0.6)
    document.set(SCENE, "looks", (Look("dusk", ambient=Ambient(level=0.3)), Look("plain")))
    brushed = (DraggedAsset(str(art / name)) for name in ("disc.png", "lamp.scene.json"))
    editor.service(ScatterBrush).take_assets(brushed)
    hand.settle()
    assert {"model", "video", "sound", "instance", "button"} <= document.world.stores.keys()
    assert not hand.viewport.pictures.problems()
    document.history.clear()
