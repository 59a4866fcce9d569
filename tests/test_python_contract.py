"""Every public name and signature of release 0.1, as tests/contract/python.json records them."""

import importlib
import json
from functools import reduce

import pytest

from support import ROOT
from support.contract import call_faults, signature_of

RELEASED = json.loads((ROOT / "tests/contract/python.json").read_text())


def faults(key):
    module, name = key.split(":")
    try:
        thing = reduce(getattr, name.split("."), importlib.import_module(module))
    except (ImportError, AttributeError) as error:
        return [str(error)]
    now = signature_of(thing)
    if RELEASED[key] is None:
        return []
    return ["is no longer callable"] if now is None else list(call_faults(RELEASED[key], now))


def test_every_released_name_imports_and_takes_its_arguments():
    assert len(RELEASED) > 900
    assert {key: found for key in RELEASED if (found := faults(key))} == {}


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (["a", "b=", "*c=", "d="], True),
        (["a", "b=", "c="], True),
        (["b=", "a=", "*c="], False),
        (["a", "b", "*c="], False),
        (["a", "b="], False),
        (["a", "b=", "*c=", "*d"], False),
    ],
)
def test_a_change_that_breaks_a_call_is_seen(now, fits):
    assert (not list(call_faults(["a", "b=", "*c="], now))) == fits
