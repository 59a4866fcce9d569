"""A real ComfyUI on loopback, with this pack and the test kit installed."""

import io
import json
import os
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from . import ROOT

_LEAST_FREE_MEMORY = 8 * 2**30
_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def find_comfy():
    """ComfyUI's folder and its Python, or None."""
    if named := os.environ.get("COMFYUI_PATH"):
        assert (Path(named) / "main.py").is_file(), f"COMFYUI_PATH={named} holds no main.py"
    places = [named, ROOT.parent.parent, Path.home() / "comfy" / "ComfyUI"]
    for folder in map(Path, filter(None, places)):
        if (folder / "main.py").is_file() and (folder / "comfy").is_dir():
            own = [folder / venv / "bin" / "python" for venv in (".venv", "venv")]
            python = os.environ.get("COMFYUI_PYTHON") or next(filter(Path.exists, own), None)
            return folder, str(python or sys.executable)
    return None


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


class HostError(Exception):
    pass


class Server:
    def __init__(self, base, *flags, api_nodes=False, packages=None):
        """`packages` is a folder of further Python packages for the server."""
        self.base, self.flags, self.api_nodes, self.packages = base, flags, api_nodes, packages
        (base / "custom_nodes").mkdir(parents=True, exist_ok=True)
        for name, target in (("Any-Folder_name", ROOT), ("kit", ROOT / "tests" / "host" / "kit")):
            if not (base / "custom_nodes" / name).exists():
                (base / "custom_nodes" / name).symlink_to(target)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = base / f"server-{self.port}.log"
        self.made = set()

    def __enter__(self):
        folder, python = find_comfy()
        command = [python, "main.py", "--cpu", "--listen", "127.0.0.1", "--port", str(self.port)]
        # With API nodes, whatever they might call is this same server, which has no such page.
        command += ["--comfy-api-base", self.url] if self.api_nodes else ["--disable-api-nodes"]
        command += ["--base-directory", str(self.base), *self.flags]
        command += ["--database-url", "sqlite:///:memory:"]
        # In a real host, the pack is not installed under its own name.
        environment = os.environ | {"PYTHONPATH": str(self.packages or "")}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=log, stderr=log
            )
        for _ in range(900):
            assert self.process.poll() is None, self.log.read_text()
            try:
                self.definitions = self.get("/object_info")
                return self
            except OSError:
                time.sleep(0.2)
        self.__exit__()
        raise TimeoutError(self.log.read_text())

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def fetch(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            self.url + path, data, {"Content-Type": "application/json"}
        )
        with _OPENER.open(request, timeout=60) as response:
            return response.read()

    def get(self, path):
        return json.loads(self.fetch(path))

    @cached_property
    def is_old(self):
        return self.get("/system_stats")["system"]["comfyui_version"].startswith("0.3.")

    def make_room(self):
        if self.get("/system_stats")["system"]["ram_free"] < _LEAST_FREE_MEMORY:
            self.fetch("/free", {"unload_models": True, "free_memory": True})

    def queue(self, graph, png_info=None):
        """Inputs that the graph leaves out take their defaults, as in the editor."""
        nodes = {key: self.with_defaults(node) for key, node in graph.nodes.items()}
        job = {"prompt": nodes, "client_id": "tests", "extra_data": {"extra_pnginfo": png_info}}
        try:
            answer = json.loads(self.fetch("/prompt", job))
        except urllib.error.HTTPError as error:
            raise HostError(error.read().decode()) from None
        if answer["node_errors"]:
            raise HostError(json.dumps(answer["node_errors"]))
        return answer["prompt_id"]

    def with_defaults(self, node):
        defaults = {}
        for name, (kind, *rest) in self.definitions[node["class_type"]]["input"][
            "required"
        ].items():
            options = rest[0] if rest else {}
            choices = kind if isinstance(kind, list) else options.get("options")
            if "default" in options or choices:
                defaults[name] = options["default"] if "default" in options else choices[0]
        return {**node, "inputs": defaults | node["inputs"]}

    def wait(self, job):
        start = time.monotonic()
        while (waited := time.monotonic() - start) < 600:
            if entry := self.get(f"/history/{job}").get(job):
                for kind, message in entry["status"]["messages"]:
                    if kind == "execution_error":
                        trace = "".join(message["traceback"][-4:])
                        raise HostError(f"{message['exception_message']}\n{trace}")
                    if kind == "execution_interrupted":
                        raise HostError("interrupted")
                return entry["outputs"]
            time.sleep(min(0.5, 0.01 + waited / 25))  # each question costs the server time
        raise TimeoutError(job)

    def wait_until_in(self, code):
        """Waits until the server is running a file or a function that has this text in its name."""
        until(lambda: any(code in frame for frame in self.get("/kit/stacks")))

    def run(self, graph):
        return self.wait(self.queue(graph))

    def values(self, graph, *links):
        """Run the graph, and give what those outputs held."""
        return [values[0] for values in self.lists(graph, *links)]

    def lists(self, graph, *links):
        """The same for outputs that are lists."""
        graph = type(graph)(graph.nodes)
        dumps = [graph.add("KitDump", value=link)[0] for link in links]
        outputs = self.run(graph)
        return [list(map(torch.load, outputs[dump]["path"])) for dump in dumps]

    def pictures(self, node_output):
        """The saved pixels, [n, height, width, 3]."""
        files = [self.fetch("/view?" + urllib.parse.urlencode(i)) for i in node_output["images"]]
        return np.stack([Image.open(io.BytesIO(file)).convert("RGB") for file in files])
