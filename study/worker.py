"""Does one job at a time: has a server make the images, then reads them."""

import io
import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from PIL import Image

from ..common.errors import EvenhandError
from ..eval.pictures import Picture
from ..eval.readings import Readings, read
from .client import Client, ServerLost
from .definition import Study
from .jobs import Job, graph_of

MOST_SHOWN = 8
_PAUSE = 10.0
Result = tuple[Job, Readings, list[bytes]]

_reading = threading.Lock()  # workers in one process share the readers' networks


class Worker:
    """It keeps to the first of `servers` until that is lost, and then moves to the next."""

    def __init__(self, study: Study, servers: Sequence[str], caller: str = "") -> None:
        self.study, self.clients = study, deque(Client(url, caller) for url in servers)
        self.stop = threading.Event()

    def prepare(self) -> None:
        """Loads the readers, so that missing weights show before any image is queued."""
        with _reading:
            self.study.readers(next(iter(self.study.prompts)))

    def run(self, job: Job) -> Result:
        files = self._make(job)
        pictures = (
            Picture(Image.open(io.BytesIO(file)).convert("RGB"), name)
            for name, file in zip(job.files, files, strict=True)
        )
        with _reading:
            readings = read(pictures, self.study.readers(job.prompt))
        rows = (
            row if n < MOST_SHOWN else replace(row, thumbnail=None)
            for n, row in enumerate(readings.rows, job.start)
        )
        return job, replace(readings, rows=tuple(rows)), files

    def _make(self, job: Job) -> list[bytes]:
        causes = []
        # Twice round, since a server that was only restarted can take the job again.
        for attempt in range(2 * len(self.clients)):
            if self.stop.wait(_PAUSE * (attempt == len(self.clients))):
                break
            try:
                files = self.clients[0].images(*graph_of(self.study, job), self.stop)
            except ServerLost as error:
                causes.append(str(error))
                self.clients.rotate(-1)
                continue
            if len(files) != job.count:
                raise EvenhandError(
                    f"The workflow made {len(files)} images from a latent of {job.count}."
                )
            return files
        raise EvenhandError(
            f"Every server is lost. Run the same command to resume. {' '.join(dict.fromkeys(causes))}"
        )
