"""Any value that a file may hold can be drawn. MULTIPLANE_FUZZ_RUNS=5000 tries every case."""

import os
import re
from functools import cache
from random import Random

import pytest

from render.ecs import World
from render.runtime import Engine
from render.scene import MemoryAssets
from tests.render.extremes import ASSETS, cases

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RUNS = int(os.environ.get("MULTIPLANE_FUZZ_RUNS", 120))
DIVISORS = r"(size\[:\]|stroke\.width|light\.radius)=5e-324|sprite\.size\[:\]=1000000000"
all_cases = cache(lambda: list(cases()))


def assert_drawn(chosen):
    assert chosen
    for description, scene in chosen:
        print(description)  # the last line of a failure names its case
        engine = Engine(MemoryAssets(ASSETS), World(scene))
        try:
            engine.view.size = 48, 32
            assert engine.capture(0.5).shape == (32, 48, 4)
        finally:
            engine.dispose()


def test_a_seeded_choice_of_extremes(gl):
    assert_drawn(Random(0).sample(all_cases(), min(RUNS, len(all_cases()))))


def test_lengths_that_others_are_divided_by(gl):
    assert_drawn([case for case in all_cases() if re.search(DIVISORS, case[0])])
