"""A ComfyUI server, over HTTP."""

import http.client
import json
import threading
import urllib.error
import urllib.parse
import urllib.request
from typing import Any

from ..casting.errors import EvenhandError
from .graph import Nodes

_TIMEOUT = 120
# Servers are on this machine or its own network, where a web proxy cannot reach them.
_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class ServerLost(EvenhandError):
    """The server is gone, or has lost the job. Another may do it."""


class Client:
    def __init__(self, url: str) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        if urllib.parse.urlsplit(self.url).scheme not in ("http", "https"):
            raise EvenhandError(f"A server's address is like http://127.0.0.1:8188, not {url}.")

    def fetch(self, path: str, body: object = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            self.url + path, data, {"Content-Type": "application/json"}
        )
        try:
            with _OPENER.open(request, timeout=_TIMEOUT) as response:
                return response.read()
        except (OSError, ValueError, http.client.HTTPException) as error:
            if isinstance(error, urllib.error.HTTPError) and error.code == 400:
                raise EvenhandError(
                    f"{self.url} refused the job: {error.read().decode()[:2000]}"
                ) from None
            raise ServerLost(f"No ComfyUI answers at {self.url} ({error}).") from None

    def json(self, path: str, body: object = None) -> Any:
        try:
            return json.loads(self.fetch(path, body))
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise ServerLost(f"What answers at {self.url} is not ComfyUI.") from None

    def images(self, nodes: Nodes, output: str, stop: threading.Event) -> list[bytes]:
        """Run a graph, and give the files that its `output` node made."""
        # Without a client id, the history leaves out what came from the server's cache.
        job = self.json("/prompt", {"prompt": nodes, "client_id": "evenhand-study"})["prompt_id"]
        entry = self._wait(job, stop)
        for kind, message in entry["status"]["messages"]:
            if kind == "execution_error":
                raise EvenhandError(
                    f"{message['node_type']} failed on {self.url}: {message['exception_message']}"
                )
            if kind == "execution_interrupted":
                raise ServerLost(f"Somebody cancelled the job on {self.url}.")
        return [
            self.fetch(f"/view?{urllib.parse.urlencode(i)}")
            for i in entry["outputs"][output]["images"]
        ]

    def _wait(self, job: str, stop: threading.Event) -> Any:
        pause = 0.02
        while not stop.wait(pause):
            # The queue is asked first: a job that leaves it is in the history by then.
            waiting = pause < 1 or any(
                item[1] == job for items in self.json("/queue").values() for item in items
            )
            if entry := self.json(f"/history/{job}").get(job):
                return entry
            if not waiting:
                raise ServerLost(f"{self.url} has lost a job; was it restarted?")
            pause = min(1, pause * 1.3)
        self.fetch("/queue", {"delete": [job]})
        raise EvenhandError("The study was stopped.")
