"""The lens and the parallax origin, through the command line, import and export."""

from xml.etree import ElementTree

from click.testing import CliRunner
from msgspec.structs import replace

from app.cli import cli
from assets.importers import import_file
from render import scene as s
from tests.assets.exporters.peers import pixels_of
from tests.assets.exporters.scenes import layer, moving, scene, thing

DEEP = scene(layer("far", thing("disc", 50, 40), parallax=(0.5, 0.5)))
LEVEL = """<map orientation="orthogonal" width="16" height="12" tilewidth="8" tileheight="8" {}>
 <imagelayer id="1" name="Sky" parallaxx="0.5"><image source="disc.png"/></imagelayer></map>"""


def test_the_fourth_number_of_the_camera_option_is_the_dolly(project):
    project.job(DEEP)
    for camera in ("60,40,1,1", "60,40,2"):
        output = str(project.root / f"{camera}.png")
        result = CliRunner().invoke(
            cli, ["render", str(project.file), "-o", output, "--camera", camera]
        )
        assert result.exit_code == 0
    dollied, zoomed = (pixels_of(file) for file in project.root.glob("60*.png"))
    assert (dollied == zoomed).all()


def test_a_maps_origin_survives_a_resized_stage(project):
    for written, origin in (
        ("", (0, 0)),
        ('parallaxoriginx="12" parallaxoriginy="-7.5"', (12, -7.5)),
    ):
        (file := project.folder / "level.tmx").write_text(LEVEL.format(written))
        imported = import_file(file, project.folder).scene
        assert imported.stage.parallax_origin == origin
        resized = replace(imported, stage=replace(imported.stage, size=(64, 48)))
        root = ElementTree.parse(project.export(resized, "tiled")).getroot()
        assert tuple(float(root.get(f"parallaxorigin{axis}")) for axis in "xy") == origin
        assert "parallax origin" not in project.report


def test_baked_layers_say_that_they_drop_the_lens_and_its_tracks(project):
    camera, tracks = s.Camera(dolly=0.2, aperture=3), moving("camera.focus", 0, 1)
    project.export(replace(DEEP, camera=camera, animation=tracks), "layers")
    assert "Dropped: The dolly and focus of the scene" in project.report
    assert "the tracks on camera.focus stand still" in project.report
