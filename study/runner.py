"""Checks, runs and reports a study."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from itertools import product

from ..common.errors import EvenhandError
from ..common.progress import Progress, silent
from ..eval.figures.aliases import parse_aliases
from ..eval.figures.summary import Audit, audit
from ..eval.pages.report import Report
from ..eval.readings import Readings
from .checks import problems
from .client import Client
from .definition import Study
from .jobs import Job, all_jobs, cast_of, graph_of, jobs_of
from .pools import on_threads
from .store import Store
from .worker import MOST_SHOWN, Result

Pool = Callable[[Study, Sequence[str], Sequence[Job]], Generator[Result, None, None]]


def check_servers(study: Study, servers: Sequence[str]) -> None:
    """Each server must answer, and have every node and model that any method needs."""
    prompt = next(iter(study.prompts))
    graphs = [graph_of(study, next(jobs_of(study, method, prompt)))[0] for method in study.methods]
    for client in map(Client, servers):
        definitions = client.json("/object_info")
        if found := dict.fromkeys(
            problem for graph in graphs for problem in problems(graph, definitions)
        ):
            lines = [f"{client.url} cannot run this study:", *found]
            if any("is 'evenhand" in line for line in found):
                lines.append("Add a sample model there with the template 01_install_sample_model.")
            raise EvenhandError("\n  ".join(lines))


def unfinished(study: Study, store: Store, remake: bool = False) -> list[Job]:
    """With `remake`, also the jobs whose pictures were deleted."""
    remake = remake and not store.misread
    return [
        j for j in all_jobs(study) if not store.has(j) or (remake and store.missing_pictures(j))
    ]


def note_on_missing(study: Study, store: Store) -> str:
    if not (missing := [name for job in all_jobs(study) for name in store.missing_pictures(job)]):
        return ""
    return (
        f"Pictures missing from the folder: {len(missing)} ({', '.join(missing[:3])}"
        f"{', ...' * (len(missing) > 3)}). Their readings stand. With --server they are made again."
    )


def run_jobs(
    study: Study,
    store: Store,
    servers: Sequence[str],
    pool: Pool = on_threads,
    progress: Progress = silent,
) -> None:
    if not (jobs := unfinished(study, store, bool(servers))):
        return
    store.check_resumable()
    study = store.as_begun(study)
    done, total = 0, sum(job.count for job in jobs)
    progress(done, total)
    with closing(pool(study, servers, jobs)) as results:
        for job, readings, images in results:
            store.save(job, readings, images)
            progress(done := done + job.count, total)


def report_of(study: Study, store: Store) -> Report:
    audits: dict[tuple[str, str], Audit] = {}
    study, aliases = store.as_begun(study), parse_aliases(study.aliases)
    for method, prompt in product(study.methods, study.prompts):
        readings = sum(map(store.load, jobs_of(study, method, prompt)), Readings())
        baseline, cast = audits.get((study.methods[0].name, prompt)), cast_of(study, method, prompt)
        audits[method.name, prompt] = audit(
            readings, cast, baseline, aliases=aliases, method=method.name, prompt=prompt
        )
    notes = [
        study.notes,
        note_on_missing(study, store),
        f"The baseline is {study.methods[0].name}.",
    ]
    published = [
        row.beside(
            [
                a
                for (name, prompt), a in audits.items()
                if name == row.method and row.concept in (row.MEAN, study.prompts[prompt])
            ]
        )
        for row in study.published
    ]
    return Report(
        study.title,
        list(audits.values()),
        list(filter(None, notes)),
        most_shown=MOST_SHOWN,
        published=published,
        legend={method.name: method.described() for method in study.methods},
    )
