"""The cases of the third-party sample files, for `parametrize`."""

import json

import pytest

from tests.conftest import SHARED


def cases_of(kind):
    manifest = SHARED / "corpus" / "manifest.json"
    cases = json.loads(manifest.read_bytes()) if manifest.exists() else []
    return [case for case in cases if case["kind"] == kind]


def for_each(kind, wanted=lambda case: True):
    """With no sample files there are no cases, and pytest skips the test."""
    chosen = list(filter(wanted, cases_of(kind)))
    return pytest.mark.parametrize("case", chosen, ids=[case["file"] for case in chosen])
