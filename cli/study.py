"""Run a resumable experiment on ComfyUI servers."""

import argparse
from functools import partial
from pathlib import Path

from ..common.errors import EvenhandError
from ..common.outputs import sole_writer
from ..study.definition import find_study, load_study
from ..study.jobs import all_jobs
from ..study.pools import on_ray, on_threads
from ..study.runner import check_servers, note_on_missing, report_of, run_jobs, unfinished
from ..study.store import Store
from .terminal import add_models_flag, progress_bar, where_saved


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "study",
        metavar="FILE.toml",
        help="a study file, or the name of a ready one, such as table1",
    )
    add(
        "--server",
        nargs="+",
        action="extend",
        default=[],
        metavar="URL",
        help="one or more ComfyUI servers; for a login, https://user:password@host",
    )
    add("--out", type=Path, metavar="DIR", help="default: out/<the study's name>")
    add(
        "--workflow",
        type=Path,
        metavar="FILE.json",
        help="your own, in API format, in place of the study's",
    )
    add(
        "--dry-run",
        action="store_true",
        help="check the study and the servers, and count the images",
    )
    add("--ray", metavar="ADDRESS", help="run the jobs, reading included, on this Ray cluster")
    add(
        "--ray-gpus",
        type=float,
        default=0,
        metavar="SHARE",
        help="GPUs for each Ray worker's readers",
    )
    add_models_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    path = find_study(arguments.study)
    study = load_study(
        path, arguments.workflow, tuple(folder.resolve() for folder in arguments.models)
    )
    out = arguments.out or Path("out", path.stem)
    store = Store(out, study)
    left = sum(job.count for job in unfinished(study, store, bool(arguments.server)))
    print(
        f"{study.title}: {len(study.methods)} methods x {len(study.prompts)} prompts x {study.images} = "
        f"{sum(job.count for job in all_jobs(study)):,} images, {left:,} still to make."
    )
    if left or arguments.dry_run:
        check_servers(study, arguments.server)
    if arguments.dry_run:
        return
    if left and not arguments.server:
        raise EvenhandError("Give a ComfyUI server, as in --server http://127.0.0.1:8188")
    pool = (
        partial(on_ray, address=arguments.ray, gpus=arguments.ray_gpus)
        if arguments.ray
        else on_threads
    )
    with sole_writer(out):
        store = Store(out, study)  # anew, since another study may have begun there meanwhile
        with progress_bar("Making and reading", "image") as progress:
            run_jobs(study, store, arguments.server, pool, progress)
        report = report_of(study, store)
        saved = report.save(out, list(filter(None, (path, arguments.workflow))))
    if missing := note_on_missing(study, store):
        print(missing)
    print(" ".join(report.finding()), report.overview(), where_saved(out, saved), sep="\n\n")
