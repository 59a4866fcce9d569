"""Downloads from a stand-in for the hub on loopback, and loading with the oldest transformers."""

import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

from evenhand.common.hub import download_weights, revision_of
from evenhand.common.progress import silent
from evenhand.eval.people.body_parts import DINO
from evenhand.eval.people.photographs import DETR
from evenhand.eval.people.segmenter import SAM_FOR_OLD_TRANSFORMERS
from evenhand.eval.readers.portraits import SIGLIP
from evenhand.eval.readers.vqa import Blip
from evenhand.eval.weights import Weights
from support import ROOT
from support.networks import outputs

REVISION = "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"
MEGABYTES = 40

# Both scripts run in a process of their own, since the hub's client reads its settings on import.
DOWNLOAD_TWICE = f"""
import json
from evenhand.common.hub import download_weights

result = dict(first=[], second=[])
download_weights("{DETR}", lambda done, total: result["first"].append(done))
download_weights("{DETR}", lambda done, total: result["second"].append(done))
"""
RUN_EVERY_NETWORK = """
from pathlib import Path
import transformers
import test_vqa
from evenhand.eval.readers.vqa import Blip
from evenhand.eval.weights import Weights
from support.networks import outputs
from support.small_readers import save_small_vqa

folders = [Path("models")]
save_small_vqa(folders[0])
test_vqa.test_git_equals_generate(folders)
test_vqa.test_vilt_equals_its_forward_pass_and_leaves_the_generator_alone(folders)
test_vqa.test_blip_equals_generate_and_knows_an_astronaut(Blip(folders))
result.update(version=transformers.__version__, outputs=outputs(Weights(folders)))
"""


class SlowHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", '"weights"')
        self.send_header("Content-Length", str(MEGABYTES * 10**6))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if self.path.endswith(".safetensors"):
            for _ in range(MEGABYTES):
                self.wfile.write(bytes(10**6))
                time.sleep(0.05)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def run_script(script, folder, hub, first_on_path=()):
    """Returns the script's `result`. It starts with an empty cache, and knows only that hub."""
    path = [*first_on_path, ROOT / "tests", os.environ.get("PYTHONPATH", "")]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, path)),
        "HF_HOME": str(folder / "cache"),
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
    }
    command = [sys.executable, "-c", f"{script}\nprint(json.dumps(result))"]
    process = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr[-2000:]
    return json.loads(process.stdout)


def assert_only_detr_was_downloaded(result, hub):
    files = {path for path in hub.paths if "/resolve/" in path or DETR in path}
    assert files == {f"/{DETR}/resolve/{REVISION}/model.safetensors"}
    assert any(0 < megabytes < MEGABYTES for megabytes in result["first"])
    assert result["second"] == []


def link_downloaded_models(folder, *repositories):
    folder.mkdir()
    for repository in repositories:
        config = hf_hub_download(repository, "config.json", revision=revision_of(repository))
        (folder / repository.partition("/")[2]).symlink_to(Path(config).parent)


def test_a_download_is_pinned_shows_progress_and_follows_hf_endpoint(tmp_path, hub):
    assert_only_detr_was_downloaded(run_script(DOWNLOAD_TWICE, tmp_path, hub), hub)


def test_the_oldest_transformers_downloads_and_runs_every_network_from_a_folder(tmp_path, hub):
    oldest = Path(sys.prefix, "oldest")
    if not oldest.is_dir():
        pytest.skip("transformers 4.50.3 is not installed beside the newest: run `make test`")
    newest_outputs = outputs(Weights())
    Blip()  # downloads it, if no other test has
    old_sam = SAM_FOR_OLD_TRANSFORMERS
    download_weights(old_sam, silent)
    link_downloaded_models(tmp_path / "models", DETR, DINO, old_sam, SIGLIP, Blip.repository)
    result = run_script(DOWNLOAD_TWICE + RUN_EVERY_NETWORK, tmp_path, hub, [oldest])
    assert result["version"] == "4.50.3"
    assert_only_detr_was_downloaded(result, hub)
    for network, values in newest_outputs.items():
        assert max(values) > 0
        tolerance = 0.05 if network == "sam" else 0.002  # the oldest has only the first SAM
        assert result["outputs"][network] == pytest.approx(values, abs=tolerance), network
