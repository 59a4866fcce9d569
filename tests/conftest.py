import shutil
import subprocess
import sys
import uuid

import pytest
from hypothesis import settings

from evenhand.sandbox.portraits.export import export
from support import ROOT
from support.server import Server, find_comfy

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    from support.scheduling import FromBothEnds

    return FromBothEnds(config, log)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv(
        "EVENHAND_CACHE", str(tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex)
    )


@pytest.fixture(scope="session")
def methods():
    from evenhand.sandbox.portraits.methods import Methods
    from evenhand.sandbox.portraits.model import Sandbox

    return Methods(Sandbox())


def install_outside_package(folder):
    """Installs tests/outside, which adds a method and a reader. Returns the folder that it is in."""
    shutil.copytree(ROOT / "tests/outside", folder / "outside")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", "packages", "./outside"], cwd=folder, check=True)
    return folder / "packages"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    if not find_comfy():
        pytest.skip("no ComfyUI: set COMFYUI_PATH to run the host tests")
    base = tmp_path_factory.mktemp("comfy")
    export(base / "models")
    (base / "paths.yaml").write_text("more:\n  vqa: elsewhere/vqa\n")
    extra = ["--extra-model-paths-config", str(base / "paths.yaml")]
    extra.append("--use-pytorch-cross-attention")  # as on a GPU, and quicker than the CPU's default
    packages = install_outside_package(base)
    # The larger cache keeps models, fits and pictures from one test's graph to the next.
    with Server(base, "--cache-lru", "3000", *extra, api_nodes=True, packages=packages) as running:
        yield running
    for file in base.rglob("*.safetensors"):
        file.unlink()


@pytest.fixture(autouse=True)
def room_for_the_host(request):
    """Its cache would come to hold every family's models at once."""
    if "server" in request.fixturenames:
        request.getfixturevalue("server").make_room()


@pytest.fixture(scope="session")
def scenes():
    from evenhand.sandbox.scenes.model import Scenes

    return Scenes()


@pytest.fixture(scope="session")
def pipeline():
    from evenhand.sandbox.pipeline import sandbox_pipeline

    return sandbox_pipeline()
