"""Checks that the servers can run a study, and runs the jobs that are not yet done."""

import re
from collections.abc import Sequence
from contextlib import closing

from ..common.errors import EvenhandError
from ..common.progress import Progress, silent
from ..eval.readers.interface import About
from .checks import problems
from .client import Client
from .definition import Study
from .job_graph import graph_of
from .jobs import Job, all_jobs, jobs_of
from .pools import Pool, run_on_threads
from .store import Store
from .worker import read_job

_SAMPLE_MODEL_FILE = re.compile(r"evenhand_(?:sandbox|scenes)\.safetensors(?=')")


def check_servers(study: Study, servers: Sequence[str]) -> None:
    """Refuses a server that does not answer, or that lacks a node or model that a method needs."""
    first_prompt = next(iter(study.prompts))
    first_jobs = [next(jobs_of(study, method, first_prompt)) for method in study.methods]
    graphs = [graph for graph, _images_node in (graph_of(study, job) for job in first_jobs)]
    for client in map(Client, servers):
        definitions = client.json("/object_info")
        faults = [problem for graph in graphs for problem in problems(graph, definitions)]
        if not faults:
            continue
        lines = [f"{client.url} cannot run this study:", *dict.fromkeys(faults)]
        if any(_SAMPLE_MODEL_FILE.search(fault) for fault in faults):
            lines.append("Add a sample model there with the template 01_install_sample_model.")
        raise EvenhandError("\n  ".join(lines))


def unfinished_jobs(study: Study, store: Store, remake: bool = False) -> list[Job]:
    """Lists the jobs with no result. With `remake`, also those whose pictures were deleted.

    Those are not listed if new pictures would not match the old: see `Store.is_resumable`.
    """
    if remake and store.is_resumable:
        return [job for job in all_jobs(study) if not store.has(job) or store.missing_pictures(job)]
    return [job for job in all_jobs(study) if not store.has(job)]


def run_jobs(
    study: Study,
    store: Store,
    servers: Sequence[str],
    pool: Pool = run_on_threads,
    progress: Progress = silent,
) -> None:
    """Runs the unfinished jobs, and saves each as it ends. Progress is counted in images."""
    # With no server, a finished study is only reported again, so deleted pictures do not matter.
    jobs = unfinished_jobs(study, store, remake=bool(servers))
    if not jobs:
        return
    store.check_resumable(jobs)
    done = 0
    total = sum(job.count for job in jobs)
    progress(done, total)
    # A folder that an older release began goes on with that release's order and defaults.
    with closing(pool(store.study_as_begun, servers, jobs)) as results:
        for job, readings, images in results:
            if not done:
                _read_earlier_jobs_again(store, readings.readers, progress)
            store.save(job, readings, images)
            done += job.count
            progress(done, total)


def _read_earlier_jobs_again(store: Store, readers: Sequence[About], progress: Progress) -> None:
    """Renews the readings that an older version of a reader made, which must not be pooled with new.

    It runs before any new job is saved, so a study that is stopped here is still unfinished.
    A job that has lost pictures is made again anyway.
    """
    study = store.study_as_begun
    whole = (job for job in all_jobs(study) if store.has(job) and not store.missing_pictures(job))
    outdated = [job for job in whole if store.was_read_otherwise(job, readers)]
    done, total = 0, sum(job.count for job in outdated)
    for job in outdated:
        store.save(job, read_job(study, job, store.pictures(job)), images=[])
        done += job.count
        progress(done, total)
