"""The example workflows, as shipped and as their generator means them."""

import json

from evenhand.tools.examples import examples, path_of

MEANT = examples()


def shipped(name):
    return json.loads(path_of(name).read_text())


def fit_sandbox_plugins(server):
    """Runs the example that saves them, once."""
    if not (server.base / "models/evenhand/sandbox_riidl.safetensors").exists():
        server.fitted = server.run(MEANT["sandbox_fit_plugins"])
    return server.fitted
