"""The example workflows, as shipped and as their generator means them."""

import json

from evenhand.tools.examples import examples

from . import ROOT

MEANT = examples()


def shipped(name):
    return json.loads((ROOT / "example_workflows" / f"{name}.json").read_text())
