import base64
import gzip

import numpy as np
import pytest
from PIL import Image

from assets import AssetLibrary
from assets.importers import import_file
from assets.readers import image_size, read_drawing, read_image
from render.art.svg import SvgPicture
from render.scene import AssetError, Sprite
from tests.assets.readers.art_samples import png, svg
from tests.render.draw.pipes.staging import messages, staged

FULL = 'width="10" height="10"'
LEFT = '<rect width="5" height="10" fill="red"/>'
DISC = '<circle cx="5" cy="5" r="4" fill="#fff"/>'
RED, CLEAR, CORNER = [255, 0, 0, 255], [0, 0, 0, 0], (0, 0)


@pytest.fixture
def write(tmp_path, qapp):
    def write(text, name="a.svg"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


def data_uri(kind, data):
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ('width="25.4mm" height="36pt"', (96, 48)),
        ('width="100%" viewBox="5,5,40,30"', (40, 30)),
        ('height="60" viewBox="0 0 4 3"', (80, 60)),
        ('viewBox="0 0 60000 30000"', (4096, 2048)),
    ],
)
def test_size(attributes, size, write):
    assert image_size(write(svg("", attributes))) == size


@pytest.mark.parametrize(
    ("body", "left"),
    [
        (f'<clipPath id="c">{LEFT}</clipPath><rect {FULL} fill="red" clip-path="url(#c)"/>', RED),
        (
            "<style>.b{fill:red} .a{fill:blue} .b{clip-path:url('#c');fill:red}</style>"
            f'<clipPath id="c">{LEFT}</clipPath><g class="b a"><rect {FULL}/></g>',
            RED,
        ),
        (f'<g opacity=".4">{LEFT}{LEFT}</g>', [255, 0, 0, 102]),
        (LEFT.replace("red", "hsla(0, 100%, 50%, 0.4)"), [255, 0, 0, 102]),
        (LEFT.replace("red", "#ff000066"), [255, 0, 0, 102]),
        (f'<svg width="5" height="10"><rect {FULL} fill="red"/></svg>', RED),
        (
            '<symbol id="s" viewBox="0 0 1 2"><rect width="1" height="2" fill="red"/></symbol>'
            '<use href="#s" width="5" height="10"/>',
            RED,
        ),
        (
            f'<image width="5" height="10" x:href="{data_uri("png", png(8, 6, 1, bytes(RED)))}"/>',
            RED,
        ),
    ],
    ids=["clip", "CSS", "group opacity", "hsla", "hex alpha", "nested", "symbol", "embedded"],
)
def test_what_qt_lacks_is_drawn_by_the_specification(body, left, write):
    pixels = read_image(write(svg(body))).astype(int)
    assert pixels[5, 2] == pytest.approx(left, abs=2)
    assert pixels[5, 7].tolist() == CLEAR


def test_a_gradient_inherits_and_takes_percentages(write):
    stops = '<stop stop-color="#000"/><stop offset="1" stop-color="#fff"/>'
    gradients = f'<linearGradient id="b" href="#a">{stops}</linearGradient>'
    gradients += '<linearGradient id="a" x2="50%"/>'
    row = read_image(write(svg(f'{gradients}<rect {FULL} fill="url(#b)"/>')))[5, :, 0]
    assert row == pytest.approx(np.minimum((np.arange(10) + 0.5) / 5, 1) * 255, abs=2)


def test_a_masked_group_may_reach_far_past_the_page(write):
    far = '<rect x="-500" y="-500" width="1000" height="1000"/>'
    file = write(svg(f'<g opacity=".4">{far}{LEFT}</g>', 'width="100" viewBox="0 0 10 10"'))
    assert read_image(file)[50, 20].tolist() == pytest.approx([255, 0, 0, 102], abs=2)


def test_illustrators_entities_and_gzip(write):
    text = '<!DOCTYPE svg [<!ENTITY st0 "fill:red;">]>' + svg(f'<rect {FULL} style="&st0;"/>')
    assert read_image(write(gzip.compress(text.encode()), "a.svgz"))[5, 5].tolist() == RED


def test_no_other_file_is_read(write, tmp_path, monkeypatch, open_engine):
    monkeypatch.chdir(tmp_path)
    for name in ("red.png", "#red.png"):
        Image.new("RGB", (10, 10), "red").save(name)
    write("rect {fill: red}", "red.css")
    inner = svg(f'<image {FULL} x:href="{tmp_path}/red.png"/>').encode()
    links = ["red.png", "#red.png", tmp_path / "red.png", data_uri("png", inner)]
    body = "".join(f'<image {FULL} {key}="{to}"/>' for to in links for key in ("href", "x:href"))
    styled = f'<?xml-stylesheet type="text/css" href="{tmp_path}/red.css"?>'
    file = write(styled + svg(f'<rect {FULL} fill="none"/>{body}'))
    assert not read_image(file).any()
    engine = open_engine(staged(sprite=Sprite("a.svg")), AssetLibrary(tmp_path))
    assert 'links to "red.png"' in messages(engine)[0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f'<pattern id="p" {FULL}><rect {FULL} fill="url(#p)"/></pattern>', "refers to itself"),
        ('<g id="a"><use href="#a"/></g>', "refers to itself"),
        (
            "".join(
                f'<g id="a{n}"><use href="#a{n - 1}"/><use href="#a{n - 1}"/></g>'
                for n in range(30)
            ),
            "the limit is",
        ),
        ("<g>" * 5000 + "</g>" * 5000, "nested"),
        ("<g>", "not valid XML"),
    ],
    ids=["pattern", "use", "doubling", "deep", "open"],
)
def test_a_fault_is_named(body, message, write):
    with pytest.raises(AssetError, match=rf"a\.svg: .*{message}"):
        read_drawing(write(svg(body)))


@pytest.mark.parametrize(
    ("body", "zoom"),
    [(DISC, 6), (DISC, 4000), (f'<g opacity=".999">{DISC}{DISC}</g>', 200)],
    ids=["near", "deep", "masked"],
)
def test_an_edge_is_sharp_at_any_zoom(body, zoom, write, draw):
    folder, rim = write(svg(body)).parent, 0.1
    sprite = Sprite("a.svg", anchor=(rim, 0.5), size=(10 * zoom, 10 * zoom))
    row = draw(staged((32, 2), (16, 1), sprite=sprite), AssetLibrary(folder))[0, :, 0]
    assert row[:15].max() < 8 and row[17:].min() > 247


def test_the_tiles_in_view_are_cut_from_one_drawing(write, draw, monkeypatch):
    drawn, part = [], SvgPicture._part
    monkeypatch.setattr(SvgPicture, "_part", lambda *at: drawn.append(at) or part(*at))
    sprite = Sprite("a.svg", anchor=CORNER, size=(1100, 1100))
    folder = write(svg(DISC)).parent
    shown = draw(staged((1100, 600), sprite=sprite), AssetLibrary(folder))[..., 0]
    radii = np.hypot(*(np.indices(shown.shape) + 0.5 - 550))
    assert (shown[radii < 438] == 255).all() and not shown[radii > 442].any()
    assert sum(size[0] > 1000 for _, size, _ in drawn) == 1


def test_a_repeat_fill_cuts_its_last_copy(write, draw):
    sprite = Sprite("a.svg", anchor=CORNER, size=(23, 10), fill="repeat")
    scene = staged((120, 4), entity={"scale": (4, 4)}, sprite=sprite)
    row = draw(scene, AssetLibrary(write(svg(LEFT)).parent))[2, :, 0]
    assert row.tolist() == [255 * (x % 40 < 20 and x < 92) for x in range(120)]


def test_tiles_are_sharp_and_meet_without_a_seam(write, open_engine, tmp_path):
    write(svg(f'<rect {FULL} fill="#00f"/>{LEFT}'))
    tileset = '<tileset firstgid="1"><tile id="0"><image source="a.svg"/></tile></tileset>'
    layer = '<layer width="2" height="1"><data encoding="csv">1,1</data></layer>'
    sizes = 'width="2" height="1" tilewidth="10" tileheight="10"'
    file = write(f'<map orientation="orthogonal" {sizes}>{tileset}{layer}</map>', "a.tmx")
    engine = open_engine(import_file(file, tmp_path).scene, AssetLibrary(tmp_path))
    engine.view.size = 346, 173
    row = engine.capture(0)[80].astype(int)
    assert np.abs(row[:, 0] + row[:, 2] - 255).max() <= 1
    assert 0 < ((row[:, 0] > 8) & (row[:, 2] > 8)).sum() <= 4
