"""Hands jobs to workers: on threads here, or on a Ray cluster."""

from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from ..common.errors import EvenhandError
from .client import Client, new_caller
from .definition import Study
from .jobs import Job
from .worker import Result, Worker

_WORKERS_FOR_EACH_SERVER = 3  # one job running, one waiting behind it, one being read


def _preferences(servers: Sequence[str]) -> list[list[str]]:
    return [
        [*servers[first:], *servers[:first]] for first in range(len(servers))
    ] * _WORKERS_FOR_EACH_SERVER


def on_threads(
    study: Study, servers: Sequence[str], jobs: Sequence[Job]
) -> Generator[Result, None, None]:
    caller, waiting = new_caller(), iter(jobs)
    workers = [Worker(study, order, caller) for order in _preferences(servers)]
    workers[0].prepare()
    with ThreadPoolExecutor(len(workers)) as pool:
        running: dict[Future[Result], Worker] = {
            pool.submit(w.run, job): w for w, job in zip(workers, waiting, strict=False)
        }
        try:
            while running:
                for done in wait(running, return_when=FIRST_COMPLETED).done:
                    worker, result = running.pop(done), done.result()
                    if job := next(waiting, None):
                        running[pool.submit(worker.run, job)] = worker
                    yield result
        finally:
            for worker in workers:
                worker.stop.set()


def on_ray(
    study: Study, servers: Sequence[str], jobs: Sequence[Job], address: str, gpus: float = 0
) -> Generator[Result, None, None]:
    """Each node needs Evenhand installed, and a route to the servers."""
    import ray
    import ray.util

    try:
        ray.init(address, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise EvenhandError(f"No Ray cluster answers at {address}: {error}") from None
    caller = new_caller()
    try:
        actor = ray.remote(
            num_cpus=0,
            num_gpus=gpus,
            max_restarts=-1,
            max_task_retries=3,
            scheduling_strategy="SPREAD",
        )(Worker)
        actors = [actor.remote(study, order, caller) for order in _preferences(servers)]
        ray.get([each.prepare.remote() for each in actors])
        yield from ray.util.ActorPool(actors).map_unordered(
            lambda each, job: each.run.remote(job), list(jobs)
        )
    except ray.exceptions.RayTaskError as error:
        raise error.cause from None
    finally:
        ray.shutdown()
        for url in servers:
            Client(url, caller).cancel()
