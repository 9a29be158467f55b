import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("page", ["python-api.md", "extending.md"])
def test_the_examples_of_a_page_run(qapp, tmp_path, monkeypatch, page):
    text, program = (DOCS / page).read_text(encoding="utf-8"), ModuleType("example")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "example", program)
    blocks = list(re.finditer(r"(?ms)^```python\n(.*?)^```", text))
    assert any("\nassert " in block[1] for block in blocks)
    for block in blocks:
        at_its_line = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        exec(compile(at_its_line, DOCS / page, "exec"), vars(program))
