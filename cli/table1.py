"""Run a short form of Embedding Arithmetic's Table 1, and show it beside the paper's figures.

Without --server, it only lists what it needs.
"""

import argparse
from pathlib import Path

from ..common.errors import MAX_BATCH, EvenhandError, check_limit
from ..eval.readers.fairface import WEIGHTS_FILE
from ..eval.readers.vqa import VQA_MODELS
from ..study.client import Client
from ..study.definition import Study
from ..study.table1 import (
    IMAGES,
    MODELS,
    beside_the_paper,
    short_study,
    with_servers_files,
)
from .study import add_study_flags, carry_out, count_images
from .terminal import names, positive

_OR_A_WORKFLOW = "If your files have other names, give --workflow and --model."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study_flags(parser, out="table1_short_<model>")
    parser.add_argument(
        "--model",
        choices=MODELS,
        help="needed with --workflow (default: the first that the server has)",
    )
    parser.add_argument(
        "--images",
        type=positive,
        default=IMAGES,
        help=f"for each method and profession (default: {IMAGES}; the paper has 100)",
    )
    parser.add_argument(
        "--vqa",
        type=names,
        default=tuple(VQA_MODELS),
        help=f"the models that score coherence (default: {','.join(VQA_MODELS)}, as in the paper)",
    )


def run(arguments: argparse.Namespace) -> None:
    check_limit(arguments.images, MAX_BATCH, "images", "Give fewer --images.")
    if arguments.workflow and not arguments.model:
        raise EvenhandError(
            "With --workflow, say whose figures it goes beside: --model flux or sd35."
        )
    folders = tuple(folder.resolve() for folder in arguments.models)
    if missing := [folder for folder in folders if not folder.is_dir()]:
        raise EvenhandError(
            f"--models names {missing[0]}, which is no folder. Did you mean --model?"
        )
    studies = {
        key: short_study(model, arguments.images, arguments.vqa, arguments.workflow, folders)
        for key, model in MODELS.items()
        if arguments.model in (None, key)
    }
    print(_plan(studies, arguments.workflow), end="\n\n", flush=True)
    if not arguments.server:
        if arguments.dry_run:
            return
        raise EvenhandError("To start, give your ComfyUI, as in --server http://127.0.0.1:8188")

    key, study = next(iter(studies.items()))
    if not arguments.workflow:
        key, study = _first_that_the_server_has(studies, arguments.server[0])
    out = arguments.out or Path("out", f"table1_short_{key}")
    if report := carry_out(study, arguments, out):
        print(f"\n{beside_the_paper(report.published)}\n\n{study.notes}")


def _plan(studies: dict[str, Study], workflow: Path | None) -> str:
    """Says what the run needs, and how many pictures it makes. That is the same for either model."""
    study = next(iter(studies.values()))
    selection = study.reader_selection
    models = [f"{MODELS[key].title} ({', '.join(MODELS[key].files)})" for key in studies]
    image_model = f"the files that {workflow.name} loads" if workflow else ", or ".join(models)
    faces = "FairFace's weights, which are here"
    if "fairface" not in selection.names:
        faces = (
            "the reader Perceived, which downloads 1 GB. For the paper's reader, put "
            f"{WEIGHTS_FILE} in models/fairface/, and give --models"
        )
    repositories = ", ".join(VQA_MODELS[name].repository for name in selection.vqa)
    return "\n".join(
        [
            f"This makes {count_images(study)}. It needs:",
            f"- a running ComfyUI with Evenhand and a GPU, and {image_model}",
            f"- for gender and race, {faces}",
            f"- for coherence, {repositories}, which download when first used",
            "Ctrl-C stops it, and the same command goes on from there.",
        ]
    )


def _first_that_the_server_has(studies: dict[str, Study], server: str) -> tuple[str, Study]:
    definitions = Client(server).json("/object_info")
    faults = []
    for key, study in studies.items():
        try:
            return key, with_servers_files(study, MODELS[key], definitions)
        except EvenhandError as error:
            faults.append(str(error))
    raise EvenhandError(" ".join([*faults, _OR_A_WORKFLOW]))
