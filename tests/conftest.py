import pytest
from hypothesis import settings

from evenhand.sandbox.export import export
from support.server import Server, find_comfy

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two halves of about equal length, each of which shares its own server and fitted models."""
    for item in items:
        first = item.path.parent.name == "host" and item.path.stem not in (
            "test_audit",
            "test_study",
        )
        item.add_marker(pytest.mark.xdist_group("first" if first else "second"))


@pytest.fixture(scope="session")
def methods():
    from evenhand.sandbox.methods import Methods
    from evenhand.sandbox.model import Sandbox

    return Methods(Sandbox())


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    if not find_comfy():
        pytest.skip("no ComfyUI: set COMFYUI_PATH to run the host tests")
    base = tmp_path_factory.mktemp("comfy")
    export(base / "models")
    (base / "paths.yaml").write_text("more:\n  vqa: elsewhere/vqa\n")
    extra = "--extra-model-paths-config", str(base / "paths.yaml")
    # The larger cache keeps models loaded from one test's graph to the next.
    with Server(base, "--cache-lru", "150", *extra) as running:
        yield running
    for file in base.rglob("*.safetensors"):
        file.unlink()


@pytest.fixture(scope="session")
def scenes():
    from evenhand.sandbox.scenes.model import Scenes

    return Scenes()


@pytest.fixture(scope="session")
def pipeline():
    from evenhand.sandbox.pipeline import sandbox_pipeline

    return sandbox_pipeline()
