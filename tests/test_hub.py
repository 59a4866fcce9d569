"""Downloads, from a stand-in for the hub on loopback, and loading with no network at all."""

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

from evenhand.common.hub import revision_of

DETR, REVISION = "facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"
MEGABYTES = 40


class SlowHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", '"weights"')
        self.send_header("Content-Length", str(MEGABYTES * 10**6))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        for _ in range(MEGABYTES if self.path.endswith(".safetensors") else 0):
            self.wfile.write(bytes(10**6))
            time.sleep(0.05)

    def log_message(self, *_):
        pass


def python(script, folder, oldest, **environment):
    if oldest:
        if not Path(sys.prefix, "oldest").is_dir():
            pytest.skip("transformers 4.50.3 is not installed beside the newest: run `make test`")
        environment["PYTHONPATH"] = str(Path(sys.prefix, "oldest"))
    environment = os.environ | {"HF_HOME": str(folder / "cache")} | environment
    ended = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stderr[-2000:]
    return ended.stdout


@pytest.mark.parametrize("oldest", [False, True])
def test_a_download_is_pinned_shows_progress_and_follows_hf_endpoint(tmp_path, oldest):
    script = f"""from evenhand.common.hub import download_weights
seen = [[], []]
for own in seen:
    download_weights("{DETR}", lambda done, total: own.append(done))
print(seen)"""
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as hub:
        hub.asked = []
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        first, second = json.loads(python(script, tmp_path, oldest, HF_ENDPOINT=address))
        hub.shutdown()
    assert {path for path in hub.asked if DETR in path} == {
        f"/{DETR}/resolve/{REVISION}/model.safetensors"
    }
    assert any(0 < done < MEGABYTES for done in first)
    assert second == []


@pytest.mark.parametrize("oldest", [False, True])
def test_detr_loads_from_a_folder_with_no_network(tmp_path, oldest):
    (folder := tmp_path / "detr-resnet-50").mkdir()
    for name in ("config.json", "model.safetensors"):
        (folder / name).symlink_to(hf_hub_download(DETR, name, revision=revision_of(DETR)))
    script = f"""from pathlib import Path
from evenhand.eval.weights import load_pretrained
print(load_pretrained("DetrForObjectDetection", "{DETR}", [Path()]).config.label2id["person"])"""
    assert python(script, tmp_path, oldest, HF_HUB_OFFLINE="1") == "1\n"
