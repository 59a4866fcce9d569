"""Reads a prompt, and works out which lines of the mix are left open for each who gets a role."""

from dataclasses import dataclass, replace

from ..common.notes import Note
from ..mix.axes import Mix
from ..mix.cast import Span
from ..mix.sequences.groups import PersonToDeal, Tie
from .languages.reading import read_prompt
from .minors.ages import girl_or_boy
from .minors.rules import axes_kept_out, check_no_minor
from .reading.corrections import parse_corrections
from .reading.findings import Findings
from .reading.guard_notes import guard_notes
from .reading.parsed_prompt import check_length
from .reading.subjects import Subject
from .roles.choosing import MAX_ROLES, PromptRequest, choose, count_roles, is_household
from .roles.fitting import fit_to_gender, fitted_mix, notes_on_fit
from .roles.kin import with_family

__all__ = ["PromptRequest", "SubjectToCast", "subjects_to_cast"]


@dataclass(frozen=True)
class SubjectToCast:
    """A subject who gets a role. With no noun and no span, the role is for the whole picture."""

    noun: str
    span: Span | None
    mix: Mix
    """The lines that are left to deal to this subject."""
    notes: tuple[Note, ...] = ()
    settled: tuple[str, ...] = ()
    """The names of the axes that the guard took out."""
    adjectives: str = ""
    """The plain words just before `span`."""
    number: int | None = 1
    """How many people it is, or None for several that are not counted."""
    roles: int = 1
    """How many roles it is dealt: one for each member, one that all share, or none for a crowd."""
    reading: Subject | None = None
    """All that was read of the subject, unless the guard is off."""
    ties: tuple[Tie, ...] = ()
    """For one person of a picture, how their role must fit those of the people before them."""

    @property
    def to_deal(self) -> PersonToDeal:
        return PersonToDeal(self.mix, self.ties)

    def narrowed_to(self, mix: Mix) -> "SubjectToCast":
        """Returns the subject with those of their lines that fit them, and a note on the rest."""
        closed = (name for name in self.mix.names if name not in mix.names)
        notes = (*self.notes, *notes_on_fit(self.noun, self.mix, mix))
        return replace(self, mix=mix, settled=(*self.settled, *closed), notes=notes)


def subjects_to_cast(mix: Mix, request: PromptRequest) -> list[SubjectToCast]:
    """Returns those who get a role, the main subject first. There is always at least one."""
    check_length(request.prompt)
    check_no_minor(request.prompt, mix)
    return [_with_no_minor(each, request.prompt) for each in _read_subjects(mix, request)]


def _with_no_minor(subject: SubjectToCast, prompt: str) -> SubjectToCast:
    """Takes out what the rule on minors keeps from this prompt, whatever the user's settings."""
    axes = axes_kept_out(prompt, subject.mix)
    if not axes:
        return subject
    narrowed = subject.narrowed_to(subject.mix.without(axes))
    note = Note(
        f"{', '.join(sorted(axes))} is left alone, as it could make somebody a minor in a prompt "
        f'that has "{girl_or_boy(prompt)}".'
    )
    return replace(narrowed, notes=(*subject.notes, note))


def _read_subjects(mix: Mix, request: PromptRequest) -> list[SubjectToCast]:
    typed_subject = " ".join(request.subject.split())
    needs_reading = request.guard or mix.sections or typed_subject
    if not request.prompt.strip() or not needs_reading:
        mix.check_no_sections("A cast without a prompt")
        return [SubjectToCast("", None, mix)]

    corrections = parse_corrections(request.words, mix)
    findings, subjects = read_prompt(request.prompt, mix, corrections, typed_subject)
    if request.split_groups:  # Recast is there to change the people of a picture
        findings = replace(findings, reference="")
        subjects = [replace(subject, is_from_reference=False) for subject in subjects]
    subjects = with_family(subjects, mix)
    chosen, passed_over = choose(subjects, mix, request, findings)

    to_cast = []
    for subject, roles in zip(chosen, count_roles(chosen, request), strict=True):
        entry = SubjectToCast(
            subject.noun,
            subject.span,
            mix.of_subject(subject.section),
            adjectives=subject.adjectives,
            number=subject.number,
            roles=roles,
        )
        if request.guard:
            is_main, is_alone = subject is subjects[0], len(chosen) == 1
            own_findings = _findings_for(subject, findings, request, is_main, is_alone)
            asked_for = [line.name for line in dict(mix.sections).get(subject.section, ())]
            kept_axes = (*asked_for, *findings.always)
            if request.everybody and roles:
                entry = _fitted_to_gender(entry, own_findings, kept_axes)
            fitting = fitted_mix(
                own_findings.open_lines(entry.mix),
                subject,
                is_household=roles == 1 and is_household(subject, request),
                kept_axes=kept_axes,
            )
            entry = _guarded(replace(entry, reading=subject), own_findings, fitting)
        to_cast.append(entry)
    if not to_cast and passed_over:
        to_cast.append(SubjectToCast("", None, Mix(()), settled=mix.names))
    elif not to_cast:
        entry = SubjectToCast("", None, Mix(mix.axes))
        to_cast.append(_guarded(entry, findings) if request.guard else entry)

    notes = [*_notes_on_crowds(to_cast), *passed_over, *_notes_on_sections(chosen, mix)]
    last = to_cast.pop()
    return [*to_cast, replace(last, notes=(*last.notes, *notes))]


def _findings_for(
    subject: Subject, findings: Findings, request: PromptRequest, is_main: bool, is_alone: bool
) -> Findings:
    """Narrows the findings about the whole prompt to one subject."""
    is_named_by_user = bool(subject.section or request.subject)
    findings = replace(
        findings,
        person=subject.noun or findings.person,
        named="",
        reference="",
        foreign=findings.foreign if is_main else "",
        is_unsure=findings.is_unsure and is_main and not is_named_by_user,
    )
    if is_alone and not is_named_by_user and not request.everybody:
        return findings  # one role steers the whole picture, so what is stated of anybody is kept
    shares_one_role = subject.number != 1 and not request.everybody
    return replace(findings, settled=subject.settled, group=subject.noun if shares_one_role else "")


def _fitted_to_gender(
    subject: SubjectToCast, findings: Findings, kept_axes: tuple[str, ...]
) -> SubjectToCast:
    """Leaves the lines as typed if the prompt states a gender that no condition could ask about."""
    fitted = fit_to_gender(subject.mix, kept_axes)
    loses_an_axis = findings.open_lines(fitted).names != findings.open_lines(subject.mix).names
    return subject if loses_an_axis else replace(subject, mix=fitted)


def _guarded(
    subject: SubjectToCast, findings: Findings, fitting: Mix | None = None
) -> SubjectToCast:
    """Takes out the lines that the prompt settles and those that are not `fitting`, and says so."""
    open_lines = findings.open_lines(subject.mix)
    fitting = fitting or open_lines
    unfit = set(open_lines.names) - set(fitting.names)
    told_of = Mix(tuple(line for line in subject.mix.axes if line.name not in unfit))
    guarded = replace(
        subject,
        mix=open_lines,
        notes=tuple(guard_notes(findings, told_of)),
        settled=tuple(name for name in subject.mix.names if name not in open_lines.names),
    )
    return guarded.narrowed_to(fitting)


def _notes_on_crowds(subjects: list[SubjectToCast]) -> list[Note]:
    return [
        Note(
            f'"{subject.noun}" is written as a mixed crowd. Up to {MAX_ROLES} people of a prompt '
            "get a role each, if it counts them."
        )
        for subject in subjects
        if not subject.roles and subject.mix.axes
    ]


def _notes_on_sections(chosen: list[Subject], mix: Mix) -> list[Note]:
    used = {subject.section for subject in chosen}
    if unused := ", ".join(f"[{noun}]" for noun, _ in mix.sections if noun not in used):
        return [Note.warning(f"{unused} is not in the prompt, so those lines are not used.")]
    return []
