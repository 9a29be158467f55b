"""From a painted document to a scene with depth."""

from app.actions.placing import place
from editor.drops import DraggedAsset
from render.scene import Blur, Haze
from tests.assets.layered.writers import BLUE, GREEN, RED, openraster, solid

STACK = (
    '<layer name="near" src="near"/><layer name="shade" src="near" composite-op="svg:multiply"/>'
    '<layer name="hills" src="hills"/><layer name="sky" src="sky"/>'
)


def painting(folder, stack=STACK):
    pictures = {"sky": solid(BLUE), "hills": solid(GREEN), "near": solid(RED)}
    (folder / "art.ora").write_bytes(openraster(stack, (8, 1000), **pictures))
    return folder / "art.ora"


def test_one_command_spreads_the_layers_in_depth(window, tmp_path):
    editor = window.editor
    document = window.files.open(painting(tmp_path))
    flat = document.world.authored_layers
    document.assets.background = False
    for _ in range(2):  # a second time adds nothing
        editor.trigger("layer.spread")
    sky, hills, shade, near = spread = document.world.authored_layers
    assert [layer.parallax[0] for layer in spread] == [0, 0.5, 0.5, 1]
    assert [type(each) for each in hills.filters] == [Haze, Blur]
    assert sky.filters[1].radius > hills.filters[1].radius
    assert sky.filters[0].amount > hills.filters[0].amount
    assert shade.filters == near.filters == ()
    document.history.undo()
    assert document.world.authored_layers == flat


def test_a_shadow_still_falls_on_the_layers_below(window, tmp_path):
    shadow = '<layer name="shadow" src="near" composite-op="svg:multiply"/>'
    tree = f'<stack name="tree" isolation="auto"><layer src="hills"/>{shadow}</stack>'
    stack = f'<layer src="near"/>{tree}<layer src="sky"/>'
    document = window.files.open(painting(tmp_path, stack))
    window.editor.trigger("layer.spread")
    tree = document.world.to_scene().layers[1]
    assert [len(each.filters) for each in (tree, *tree.entities)] == [0, 0, 2]


def test_dropped_on_a_scene_it_is_one_sprite(window, document, tmp_path):
    before = len(document.world)
    place(window.editor, [DraggedAsset(str(painting(tmp_path)))])
    assert window.editor.document is document
    assert len(document.world) == before + 1
