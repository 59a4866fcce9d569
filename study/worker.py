"""Does one job at a time: has a server make the images, then reads them."""

import io
import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PIL import Image

from ..common.errors import EvenhandError
from ..eval.pictures import Picture
from ..eval.readings import Readings, read
from .client import Client, ServerLost
from .definition import Study
from .job_graph import graph_of
from .jobs import Job

MAX_SHOWN = 8
"""How many pictures of each prompt and method the report shows. Only those keep a thumbnail."""
_SECONDS_FOR_A_RESTART = 10.0

_readers_lock = threading.Lock()  # workers in one process share the readers' networks


class Result(NamedTuple):
    """A finished job, with its pictures as PNG files."""

    job: Job
    readings: Readings
    images: list[bytes]


def read_job(study: Study, job: Job, images: Sequence[bytes]) -> Readings:
    """Reads a job's PNG files with the study's readers."""
    pictures = (
        Picture(Image.open(io.BytesIO(image)).convert("RGB"), name)
        for name, image in zip(job.files, images, strict=True)
    )
    with _readers_lock:
        readings = read(pictures, study.readers(job.prompt))
    rows = tuple(
        row if number < MAX_SHOWN else replace(row, thumbnail=None)
        for number, row in enumerate(readings.rows, job.start)
    )
    return replace(readings, rows=rows)


class Worker:
    """Runs jobs on the first of `servers` until that one is lost, and then moves to the next."""

    def __init__(self, study: Study, servers: Sequence[str], client_id: str) -> None:
        self.study = study
        self.clients = deque(Client(url, client_id) for url in servers)
        self.stop = threading.Event()
        """Another thread sets this to cancel the running job."""

    def load_readers(self) -> None:
        """Loads the readers early, so that missing weights show before any image is queued."""
        with _readers_lock:
            self.study.readers(next(iter(self.study.prompts)))

    def run(self, job: Job) -> Result:
        images = self._make_images(job)
        if len(images) != job.count:
            raise EvenhandError(
                f"The workflow made {len(images)} images from a latent of {job.count}."
            )
        return Result(job, read_job(self.study, job, images), images)

    def _make_images(self, job: Job) -> list[bytes]:
        """Tries each server, and after a pause each once more, in case one was only restarting."""
        nodes, output_id = graph_of(self.study, job)
        causes = []
        for pause in (0, _SECONDS_FOR_A_RESTART):
            self.stop.wait(pause)
            for _ in range(len(self.clients)):
                if self.stop.is_set():
                    break
                try:
                    return self.clients[0].make_images(nodes, output_id, self.stop)
                except ServerLost as error:
                    causes.append(str(error))
                    self.clients.rotate(-1)
        raise EvenhandError(
            f"Every server is lost. Run the same command to resume. {' '.join(dict.fromkeys(causes))}"
        )
