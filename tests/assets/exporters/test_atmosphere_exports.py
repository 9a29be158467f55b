"""Baked exports keep a reflection, and say that it stands still."""

import pytest

from render import scene as s
from tests.assets.exporters.scenes import DISC, STAGE, layer, thing


@pytest.mark.parametrize("target", ["layers", "tiled"])
def test_the_report_names_what_stands_still(project, target):
    reed = thing("reed", 30, 10, DISC | {"shader": s.Shader("sway")})
    lake = layer("lake", reed, filters=(s.Water(24),))
    project.export(s.Scene(stage=STAGE, layers=(lake,), filters=(s.LightShafts((9, 9)),)), target)
    still = "".join(line for line in project.report.splitlines() if "stands still" in line)
    assert all(name in still for name in ("water filter", "light shafts filter", "shader"))
