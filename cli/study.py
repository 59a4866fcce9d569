"""Run a resumable experiment on ComfyUI servers."""

import argparse
from functools import partial
from pathlib import Path

from ..common.errors import EvenhandError
from ..common.outputs import sole_writer
from ..eval.pages.report import Report
from ..study.definition import Study, find_study, load_study
from ..study.jobs import all_jobs
from ..study.pools import Pool, run_on_ray, run_on_threads
from ..study.reporting import make_report, note_on_missing_pictures
from ..study.runner import check_servers, run_jobs, unfinished_jobs
from ..study.store import Store
from .terminal import add_models_flag, progress_bar, where_saved


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study",
        metavar="FILE.toml",
        help="a study file, or the name of a ready one, such as table1",
    )
    add_study_flags(parser)


def add_study_flags(parser: argparse.ArgumentParser, out: str = "<the study's name>") -> None:
    """Adds the flags that `carry_out` reads, and those that say where files are."""
    parser.add_argument(
        "--server",
        nargs="+",
        action="extend",
        default=[],
        metavar="URL",
        help="one or more ComfyUI servers; for a login, https://user:password@host",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help=f"default: out/{out}")
    parser.add_argument(
        "--workflow",
        type=Path,
        metavar="FILE.json",
        help="your own, in API format, in place of the study's",
    )
    parser.add_argument(
        "--dry-run",
        action="store_true",
        help="check the study and the servers, and count the images",
    )
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="run the jobs, reading included, on this Ray cluster"
    )
    parser.add_argument(
        "--ray-gpus",
        type=float,
        default=0,
        metavar="SHARE",
        help="GPUs for each Ray worker's readers",
    )
    add_models_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    path = find_study(arguments.study)
    model_folders = tuple(folder.resolve() for folder in arguments.models)
    study = load_study(path, arguments.workflow, model_folders)
    carry_out(study, arguments, arguments.out or Path("out", path.stem), path)


def count_images(study: Study) -> str:
    """Returns words such as "2 methods x 3 prompts x 8 = 48 images"."""
    total = sum(job.count for job in all_jobs(study))
    factors = f"{len(study.methods)} methods x {len(study.prompts)} prompts x {study.images}"
    return f"{factors} = {total:,} images"


def carry_out(
    study: Study, arguments: argparse.Namespace, out: Path, study_file: Path | None = None
) -> Report | None:
    """Runs what is left of the study, and saves and prints its report. A dry run has none."""
    servers = arguments.server
    jobs_left = unfinished_jobs(study, Store(out, study), remake=bool(servers))
    images_left = sum(job.count for job in jobs_left)
    print(f"{study.title}: {count_images(study)}, {images_left:,} still to make.")
    if jobs_left or arguments.dry_run:
        check_servers(study, servers)
    if arguments.dry_run:
        return None
    if jobs_left and not servers:
        raise EvenhandError("Give a ComfyUI server, as in --server http://127.0.0.1:8188")

    with sole_writer(out):
        store = Store(out, study)  # opened anew, since another study may have begun there meanwhile
        with progress_bar("Making and reading", "image") as progress:
            run_jobs(study, store, servers, _choose_pool(arguments), progress)
        report = make_report(store)
        input_files = [file for file in (study_file, arguments.workflow) if file]
        saved = report.save(out, input_files)
    if note := note_on_missing_pictures(store):
        print(note)
    print(" ".join(report.finding()), report.overview(), where_saved(out, saved), sep="\n\n")
    return report


def _choose_pool(arguments: argparse.Namespace) -> Pool:
    if arguments.ray:
        return partial(run_on_ray, address=arguments.ray, gpus=arguments.ray_gpus)
    return run_on_threads
