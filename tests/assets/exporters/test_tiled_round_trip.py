"""A map that is imported, lit and exported is the same map to a game."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace

from assets.exporters.baking import baker
from assets.importers import import_file
from render import scene as s
from tests.assets.corpus_cases import cases_of
from tests.assets.exporters.peers import loaded_by_games, psnr, rasterized
from tests.assets.exporters.scenes import layer, thing

LEVEL = """<map version="1.10" tiledversion="1.11.2" orientation="orthogonal" class="Level"
  width="4" height="2" tilewidth="8" tileheight="8" infinite="0" nextlayerid="9" nextobjectid="99"
  renderorder="right-down">
 <properties><property name="music" type="file" value="sound/a.ogg"/></properties>
 <tileset firstgid="5" name="t" tilewidth="8" tileheight="8" tilecount="8" columns="4">
  <image source="tiles.png" width="32" height="16"/>
  <tile id="0" type="Slope"><properties><property name="name" value="ramp"/></properties>
   <objectgroup><object id="1" x="0" y="8"><polygon points="0,0 8,-8 8,0"/></object></objectgroup>
  </tile>
 </tileset>
 <imagelayer id="1" name="Background" offsetx="3" offsety="0" repeatx="1">
  <image source="disc.png" width="24" height="24"/>
 </imagelayer>
 <group id="2" name="World" class="Zone">
  <properties><property name="depth" type="int" value="2"/></properties>
  <layer id="3" name="Ground" width="4" height="2" offsetx="-3" offsety="0">
   <properties><property name="group" value="walls"/></properties>
   <data encoding="csv">5,0,0,0,6,6,2147483653,7</data>
  </layer>
  <group id="4" name="Later"/>
  <layer id="5" name="Empty" width="4" height="2">
   <data encoding="csv">0,0,0,0,0,0,0,0</data>
  </layer>
 </group>
 <objectgroup id="6" name="Things">
  <object id="7" name="door" type="Door" x="1" y="2" width="3" height="4"><properties>
   <property name="to" type="object" value="40"/><property name="gone" type="object" value="41"/>
   <property name="glow" type="color" value="#ff102030"/>
   <property name="side" propertytype="Side" value="left"/>
  </properties></object>
  <object id="40" gid="5" x="8" y="16" width="16" height="16" type="Ramp">
   <properties><property name="class" value="wizard"/></properties>
  </object>
  <object id="12" gid="6" x="0" y="8" width="8" height="8" visible="0"/>
  <object id="13" x="0" y="0" width="30" height="12"><text wrap="1" pixelsize="8">Hi</text></object>
  <object id="14" x="5" y="5" rotation="30"><polyline points="0,0 4,1"/></object>
 </objectgroup>
 <objectgroup id="7" name="Nothing yet"/>
</map>"""


def lit(scene, **settings):
    lamp = thing("lamp", *np.divide(scene.stage.size, 2).tolist(), {"light": s.Light(60)})
    layers = (*scene.layers, layer("Lights", lamp))
    return replace(scene, layers=layers, ambient=s.Ambient(0.5), **settings)


def imported(project, text):
    (file := project.folder / "level.tmx").write_text(text)
    return file, import_file(file, project.folder).scene


def differences(sources, exports):
    """What each loader finds in a source and not in its export, and how many maps it compared."""
    results, found, compared = loaded_by_games([*sources, *exports]), [], {"arcade": 0, "PyTMX": 0}
    for file, source, export in zip(sources, results, results[len(sources) :], strict=False):
        for loader in (name for name in compared if isinstance(source[name], dict)):
            before, after = source[loader], export[loader]
            compared[loader] += 1
            if isinstance(after, str):
                found.append((file.name, loader, after))
            else:
                changed = (key for key in before if before[key] != after.get(key))
                found += [(file.name, loader, key, before[key], after.get(key)) for key in changed]
    return found, compared


def test_games_find_the_same_in_a_level(project):
    file, scene = imported(project, LEVEL)
    export = project.export(lit(scene, filters=(s.Haze(),)), "tiled")
    assert differences([file], [export]) == ([], {"arcade": 1, "PyTMX": 1})


def test_games_find_the_same_in_real_maps(project, corpus, monkeypatch):
    monkeypatch.setattr(baker, "MAX_PIXELS", 256 * 256)  # baking light is slow, and adds no data
    near = project.folder.parent / "corpus"  # a path that climbs to the root is not exported
    shutil.copytree(corpus / "tiled", near / "tiled")
    files = [near / case["file"] for case in cases_of("tiled")]
    scenes = (import_file(file, project.folder).scene for file in files)
    found, compared = differences(files, [project.export(lit(x), "tiled") for x in scenes])
    assert found == [] and min(compared.values()) >= 10


def test_a_filtered_layer_keeps_its_tiles_and_objects_hidden_beside_its_picture(project):
    _, scene = imported(project, LEVEL)
    blurred = tuple(replace(each, filters=(s.Blur(),)) for each in scene.layers)
    root = ElementTree.parse(project.export(replace(scene, layers=blurred), "tiled"))
    assert root.find("group/layer[@name='Ground']").get("visible") == "0"
    assert root.find("group/imagelayer[@name='Ground picture']") is not None
    things = root.findall("objectgroup[@name='Things']/object")
    hidden = {each.get("id"): each.get("visible") == "0" for each in things}
    assert hidden == {"7": False, "14": False, "12": True, "13": True, "40": True}
    names = [each.get("name") for each in root.iter() if each.get("id") and each.tag != "object"]
    assert len(set(filter(None, names))) == len(list(filter(None, names)))


def test_classes_keep_their_types_and_defaults_stay_in_the_project(project):
    members = [{"name": "hp", "type": "int", "value": 3}, {"name": "mp", "type": "int", "value": 1}]
    classes = {"propertyTypes": [{"name": "Door", "type": "class", "members": members}]}
    (project.folder / "game.tiled-project").write_text(json.dumps(classes))
    stats = """<property name="stats" type="class" propertytype="Stats"><properties>
      <property name="hair" type="color" value="#ff010203"/>
      <property name="size" type="float" value="2"/>
      <property name="aim" type="class" propertytype="Aim"><properties>
       <property name="at" type="object" value="7"/>
      </properties></property></properties></property>"""
    body = f'<object id="7" type="Door"><properties>{stats}</properties></object>'
    _, scene = imported(
        project, f'<map tilewidth="8" tileheight="8"><objectgroup>{body}</objectgroup></map>'
    )
    components = scene.layers[0].entities[0].components
    hp, mp, rest = components["properties"].items
    components["properties"] = s.Properties((hp, replace(mp, value=9), rest))
    edited, written = ElementTree.parse(project.export(scene, "tiled")).find(
        ".//object[@id='7']/properties"
    )
    assert edited.attrib == {"name": "mp", "type": "int", "value": "9"}
    assert [x.attrib for x in written.iter()] == [
        x.attrib for x in ElementTree.fromstring(stats).iter()
    ]


@pytest.mark.parametrize("light", [False, True])
def test_the_scene_filter_and_the_background_cover_the_whole_map(project, light):
    cells = ",".join("1" * 40 + "0" * 40)
    _, scene = imported(
        project,
        '<map width="40" height="2" tilewidth="8" tileheight="8" backgroundcolor="#5080c0">'
        '<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>'
        f'<layer><data encoding="csv">{cells}</data></layer></map>',
    )
    whole = replace(lit(scene) if light else scene, filters=(s.Haze(color="#ff0000", amount=0.5),))
    export = project.export(replace(whole, stage=replace(whole.stage, size=(32, 16))), "tiled")
    assert ElementTree.parse(export).find("objectgroup/object") is None
    assert psnr(rasterized(export), project.render(whole)) >= 35
