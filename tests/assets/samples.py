"""A small file of each text format, using much of it."""

import base64
import json
import struct
import zlib


def box(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


PACKED = json.dumps(
    {
        "frames": {
            "a": {
                "frame": box(1, 2, 3, 4),
                "rotated": True,
                "spriteSourceSize": box(5, 6, 3, 4),
                "sourceSize": {"w": 10, "h": 20},
                "pivot": {"x": 0.25, "y": 1},
                "duration": 50,
            },
            "b": {"frame": box(0, 0, 1, 1)},
            "c": {"frame": box(1, 0, 1, 1)},
        },
        "animations": {"blink": ["c", "a"]},
        "meta": {
            "image": "pages\\set.png",
            "frameTags": [
                {"name": direction, "from": 0, "to": 2, "direction": direction}
                for direction in ("forward", "reverse", "pingpong", "pingpong_reverse")
            ],
        },
    },
    indent=1,
)
STARLING = """<?xml version="1.0"?>
<TextureAtlas imagePath="set.png">
  <SubTexture name="run_9" x="1" y="2" width="4" height="3" rotated="true"
    frameX="-5" frameY="-6" frameWidth="10" frameHeight="20" pivotX="2.5" pivotY="20"/>
  <SubTexture name="run_10" x="0" y="0" width="5" height="40"/>
</TextureAtlas>
"""
FONT_TEXT = """info face="Old Town" size=-16 bold=0 padding=0,0,0,0
common lineHeight=20 base=15 pages=2
page id=0 file="my page.png"
page id=1 file="set.png"
chars count=9
char id=34 x=1 y=2 width=3 height=4 xoffset=-1 yoffset=5 xadvance=6.5 page=1 letter=\"\"\"
char id=32   x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=4 page=0
kerning first=34 second=32 amount=-2
"""
FONT_XML = """<font><info face="Old Town" size="-16"/><common lineHeight="20" base="15"/>
<pages><page id="0" file="my page.png"/><page id="1" file="set.png"/></pages>
<chars><char id="34" x="1" y="2" width="3" height="4" xoffset="-1" yoffset="5" xadvance="6.5"
 page="1"/><char id="32" xadvance="4"/></chars>
<kernings><kerning first="34" second="32" amount="-2"/></kernings></font>
"""
CUBE = """# made for a test
TITLE "Shaper, then identity"
LUT_1D_SIZE 2
LUT_1D_INPUT_RANGE -1 3
LUT_3D_SIZE 2

0 0 0
1.0 5e-1 .25 # the shaper's end
""" + "".join(f"{i & 1}\t{i >> 1 & 1} {i >> 2}\n" for i in range(8))

_CELLS = base64.b64encode(zlib.compress(struct.pack("<4I", 1, 2, 0, 3 | 1 << 31))).decode()
TMX = f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8"
  backgroundcolor="#80112233">
 <properties><property name="gravity" type="float" value="9.5"/></properties>
 <tileset firstgid="1" name="set" tilewidth="8" tileheight="8" margin="1" spacing="2">
  <tileoffset x="2" y="-4"/>
  <image source="set.png" trans="ff00ff" width="20" height="20"/>
  <tile id="1" type="coin"><animation>
   <frame tileid="2" duration="100"/><frame tileid="3" duration="250"/>
  </animation></tile>
 </tileset>
 <layer name="ground" width="2" height="2" mode="color-dodge">
  <data encoding="base64" compression="zlib">{_CELLS}</data>
 </layer>
 <group name="front" opacity="0.5" offsetx="3" tintcolor="#ff8000" parallaxx="0.5">
  <layer name="ground" width="2" height="2" opacity="0.5" offsetx="4" tintcolor="#80ffff"
   parallaxx="0.5" visible="0"><data encoding="csv">4,0,
0,1</data></layer>
  <imagelayer name="sky" repeatx="1"><image source="set.png"/></imagelayer>
 </group>
 <objectgroup name="things">
  <object id="1" gid="2147483652" x="4" y="12" width="16" height="8" rotation="30"/>
  <object id="2" gid="2" x="0" y="8"/>
  <object id="3" type="zone" x="1" y="2"><polygon points="0,0 4,0 2,-3.5"/>
   <properties>
    <property name="target" type="object" value="1"/>
    <property name="open" type="bool" value="true"/>
    <property name="count" type="int" value="-3"/>
    <property name="glow" type="color" value="#80FF0000"/>
    <property name="song" type="file" value="sound/a.ogg"/>
    <property name="note">two
lines</property>
    <property name="stats" type="class" propertytype="Stats">
     <properties><property name="hp" type="int" value="7"/></properties>
    </property>
   </properties>
  </object>
  <object id="4" x="0" y="20" width="40" height="10">
   <text wrap="1" halign="right" valign="center" color="#ff0000">&lt;b&gt; 城</text>
  </object>
 </objectgroup>
</map>
"""
TMJ = json.dumps(
    {
        "width": 2,
        "height": 2,
        "tilewidth": 8,
        "tileheight": 4,
        "orientation": "isometric",
        "infinite": True,
        "properties": {"old": 1},
        "propertytypes": {"old": "float"},
        "tilesets": [
            {
                "firstgid": 1,
                "tiles": {"0": {"image": "set.png", "x": 2, "y": 2, "width": 8, "height": 4}},
                "tileproperties": {"0": {"hot": True}},
            }
        ],
        "layers": [
            {
                "type": "tilelayer",
                "name": "ground",
                "chunks": [{"x": -33, "y": -1, "width": 2, "height": 2, "data": [1, 0, 0, 1]}],
            },
            {
                "type": "objectgroup",
                "objects": [
                    {"id": 1, "x": 4, "y": 0, "width": 4, "height": 8},
                    {"id": 2, "x": 4, "y": 4, "gid": 1},
                ],
            },
        ],
    },
    indent=1,
)


def ldtk_layer(name, kind, **content):
    keys = {"__identifier": name, "__type": kind, "__cWid": 3, "__cHei": 2, "__gridSize": 8}
    return keys | {"__tilesetDefUid": 1, "layerDefUid": 2} | content


def ldtk_project(*layers, **level):
    tileset = {"uid": 1, "tileGridSize": 8, "relPath": "set.png", "pxWid": 20}
    definition = {"uid": 2, "intGridValues": [{"value": 1, "identifier": "wall"}]}
    first = {"identifier": "Cave", "pxWid": 24, "pxHei": 16, "layerInstances": layers} | level
    return {
        "jsonVersion": "1.5.3",
        "bgColor": "#40465B",
        "defs": {"tilesets": [tileset | {"padding": 1, "spacing": 2}], "layers": [definition]},
        "levels": [first, {"identifier": "Hill", "pxWid": 8, "pxHei": 8, "layerInstances": []}],
    }


_FIELDS = [
    {"__identifier": "speed", "__type": "Float", "__value": 2},
    {"__identifier": "friend", "__type": "EntityRef", "__value": {"entityIid": "hero"}},
    {"__identifier": "path", "__type": "Array<Point>", "__value": [{"cx": 1, "cy": 2}]},
]
_HERO = {"__identifier": "Hero", "__pivot": [0.5, 1], "iid": "hero", "px": [12, 16], "width": 6}
_TILES = [{"px": [0, 0], "src": [11, 1], "f": 3}, {"px": [3, 2], "src": [1, 11], "a": 0.5}]
LDTK = json.dumps(
    ldtk_project(
        ldtk_layer("Actors", "Entities", entityInstances=[_HERO | {"fieldInstances": _FIELDS}]),
        ldtk_layer("Walls", "IntGrid", intGridCsv=[1, 1, 0, 1, 1, 2], autoLayerTiles=_TILES),
    ),
    indent=1,
)
STYLE = json.dumps(
    {
        "version": 8,
        "sources": {},
        "layers": [
            {"id": "land", "type": "background"},
            {"id": "road", "type": "line", "source": "osm", "source-layer": "roads"},
            {"id": "casing", "ref": "road", "layout": {"visibility": "none"}},
        ],
    },
    indent=1,
)
