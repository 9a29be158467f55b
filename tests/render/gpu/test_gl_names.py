import re
from pathlib import Path

from render.gpu import gl


def test_every_opengl_name_in_the_source_exists():
    """They are looked up on first use, which for some is only on a rare path."""
    source = "".join(file.read_text("utf-8") for file in Path(gl.__file__).parent.glob("*.py"))
    names = set(re.findall(r'(?:\bGL\.|direct\(")((?:gl|GL_)\w+)', source))
    assert len(names) > 100
    assert [name for name in names if not hasattr(gl, name)] == []
