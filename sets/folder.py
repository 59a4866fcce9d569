"""A set's folder. Every change to it is made under a lock, and none deletes a picture.

A picture is first written to `TURNED_DOWN`, then recorded, and only then moved into the set. So
wherever the process is killed or the disk fills up, the set holds whole pictures, each of them once.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..common.errors import EvenhandError
from ..common.files import make_folder, relative_name, write_atomically
from ..common.outputs import LOCK_FILE
from ..eval.cache import key_for
from ..eval.files import is_picture
from ..eval.set_pictures import by_fingerprint
from ..mix.cast import Role
from ..mix.file_names import role_in_a_name
from ..mix.set_file import SET_FILE, TURNED_DOWN, Entry, SetFile, SetPlan
from .candidates import Candidate
from .choosing import Decision
from .state import SetState

SETS_FOLDER = "evenhand/sets"
"""Where the named sets are, under ComfyUI's output folder."""
_MAX_NAME_BYTES = 80  # it starts each picture's name, for which file systems allow 255
_NOT_IN_A_NAME = '/\\<>:"|?*'
_SECONDS_TO_WAIT = 120


class SetFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def named(cls, name: str, output: Path) -> "SetFolder":
        """Returns the set of that name under ComfyUI's output folder."""
        name = name.strip()
        is_too_long = len(name.encode(errors="replace")) > _MAX_NAME_BYTES
        if is_too_long or name.startswith(".") or not set(name).isdisjoint(_NOT_IN_A_NAME):
            raise EvenhandError(
                f'"{name}" cannot be the name of a set. Give a short name, such as "nurses", '
                f"with none of {' '.join(_NOT_IN_A_NAME)}."
            )
        return cls(output / SETS_FOLDER / relative_name(name))

    @property
    def name(self) -> str:
        return self.path.name

    def look(self) -> SetState | None:
        """Returns the set as it is now, or None if it has not been begun."""
        if not (self.path / SET_FILE).is_file():
            return None
        with self._locked():
            return self._state(SetFile.load(self.path))

    def stamp(self) -> str:
        """Returns a text that changes whenever the set does. It is far quicker than `look`."""
        names = [sorted(_names_in(folder)) for folder in (self.path, self.path / TURNED_DOWN)]
        try:
            status = (self.path / SET_FILE).stat()
        except OSError:
            return key_for(names)
        return key_for(names, status.st_mtime_ns, status.st_size)

    def if_planned(self, plan: SetPlan) -> SetState:
        """Returns what `begin` would, and changes nothing."""
        return self._with_plan(self.look(), plan)

    def begin(self, plan: SetPlan, asking_for: int = 0) -> tuple[SetState, list[int]]:
        """Starts the set, or gives it a new plan, and hands out up to so many of its missing places.

        The state that it returns is from before they were handed out.
        """
        with self._locked():
            exists = (self.path / SET_FILE).is_file()
            state = self._with_plan(self._state(SetFile.load(self.path)) if exists else None, plan)
            places = state.next_places(asking_for)
            stored = state.stored
            if places:
                given = stored.prompts_given + len(places)
                stored = replace(stored, prompts_given=given, next_place=places[-1] + 1)
            self._save(stored)
        return state, places

    def receive(self, candidates: Sequence[Candidate]) -> SetState:
        """Saves each picture that the set has not had before, so that nothing can lose it."""
        with self._locked():
            stored = SetFile.load(self.path)
            entries = {entry.fingerprint: entry for entry in stored.entries}
            before = self._state(stored)
            for candidate in candidates:
                if known := entries.get(candidate.fingerprint):
                    if before.needs_after_all(known):
                        entries[known.fingerprint] = replace(known, is_judged=False)
                else:
                    request = candidate.origin.request
                    role = request.role if request else Role(())
                    entry = Entry(candidate.fingerprint, candidate.origin, role)
                    name = self._file_name(entry, len(entries), candidate.suffix)
                    write_atomically(self.path / TURNED_DOWN / name, candidate.encode())
                    entries[entry.fingerprint] = entry
            return self._state(self._save(replace(stored, entries=tuple(entries.values()))))

    def decide(
        self,
        fingerprints: Sequence[str],
        choose: Callable[[SetState, list[Entry]], Sequence[Decision]],
    ) -> tuple[SetState, dict[str, Decision]]:
        """Has `choose` decide on those of the received pictures that nobody has decided on since."""
        with self._locked():
            state = self._state(SetFile.load(self.path))
            waiting = [each for each in awaiting_verdict(state) if each.fingerprint in fingerprints]
            chosen = zip(waiting, choose(state, waiting), strict=True)
            decisions = {entry.fingerprint: decision for entry, decision in chosen}
            # A picture's role is on disk before it is moved, and it counts as judged only afterwards.
            stored = self._save(_with_roles(state.stored, decisions))
            entries = []
            for number, entry in enumerate(stored.entries):
                if decision := decisions.get(entry.fingerprint):
                    file = state.turned_down[entry.fingerprint]
                    folder = self.path if decision.is_kept else file.parent
                    _move(file, folder / self._file_name(entry, number, file.suffix))
                    entry = replace(entry, is_judged=True, was_kept=decision.is_kept)
                elif entry.fingerprint in state.kept:
                    entry = replace(entry, is_judged=True, was_kept=True)
                entries.append(entry)
            return self._state(self._save(replace(stored, entries=tuple(entries)))), decisions

    def overrule(self, fingerprint: str, keep: bool) -> None:
        """Moves a picture into the set or out of it, as the user could in a file manager."""
        with self._locked():
            state = self._state(SetFile.load(self.path))
            file = (state.turned_down if keep else state.kept).get(fingerprint)
            if file is None:
                raise EvenhandError("That picture has been moved or deleted.")
            entries = (
                replace(entry, is_judged=True, was_kept=True)
                if entry.fingerprint == fingerprint
                else entry
                for entry in state.stored.entries
            )
            self._save(replace(state.stored, entries=tuple(entries)))
            _move(file, (self.path if keep else self.path / TURNED_DOWN) / file.name)

    def file_of(self, fingerprint: str) -> Path | None:
        """Returns a picture's file, kept or not. It is quick, since it does not open the set's file."""
        for folder in (self.path, self.path / TURNED_DOWN):
            if files := _pictures_in(folder, {fingerprint}):
                return files[fingerprint]
        return None

    def _with_plan(self, before: SetState | None, plan: SetPlan) -> SetState:
        """A set may grow, and its prompt may be reworded. But no kept picture may lose its role."""
        if before is None:
            return SetState(SetFile(plan))
        after = replace(before, stored=replace(before.stored, plan=plan))
        if len(after.extra) > len(before.extra):
            raise EvenhandError(
                f'The set "{self.name}" holds pictures that this mix and count have no role for: '
                f"{len(after.extra)}, such as {after.extra[0].role or 'one with no role'}. Put the mix "
                "and the count back, take those pictures out, or give the set another name."
            )
        return after

    def _state(self, stored: SetFile) -> SetState:
        known = {entry.fingerprint for entry in stored.entries}
        kept = _pictures_in(self.path, known)
        turned_down = _pictures_in(self.path / TURNED_DOWN, known - kept.keys())
        pictures = set(filter(is_picture, _names_in(self.path)))
        strays = sorted(pictures - {file.name for file in kept.values()})
        return SetState(stored, kept, turned_down, strays)

    def _save(self, stored: SetFile) -> SetFile:
        write_atomically(self.path / SET_FILE, stored.to_bytes())
        return stored

    def _file_name(self, entry: Entry, index: int, suffix: str) -> str:
        parts = [self.name, f"{index + 1:04}", role_in_a_name(entry.role), entry.fingerprint]
        return "_".join(filter(None, parts)) + suffix

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The lock ends with its process, however that ends."""
        from filelock import FileLock, Timeout

        make_folder(self.path)
        lock = FileLock(self.path / LOCK_FILE, timeout=_SECONDS_TO_WAIT)
        try:
            lock.acquire()
        except Timeout:
            raise EvenhandError(
                f"Another run of Evenhand does not let go of {self.path}."
            ) from None
        except OSError as error:
            raise EvenhandError(f"Cannot write to {self.path}: {error.strerror}.") from error
        try:
            yield
        finally:
            lock.release()


def awaiting_verdict(state: SetState) -> list[Entry]:
    """Returns the pictures that are saved but not judged, including those of a run that was stopped."""
    return [entry for entry in state.entries_in(state.turned_down) if not entry.is_judged]


def _with_roles(stored: SetFile, decisions: Mapping[str, Decision]) -> SetFile:
    entries = []
    for entry in stored.entries:
        if decision := decisions.get(entry.fingerprint):
            entry = replace(entry, role=decision.role, miss=decision.miss, doubt=decision.doubt)
        entries.append(entry)
    return replace(stored, entries=tuple(entries))


def _names_in(folder: Path) -> list[str]:
    return [path.name for path in folder.glob("[!.]*")]


def _pictures_in(folder: Path, fingerprints: set[str]) -> dict[str, Path]:
    names = by_fingerprint(_names_in(folder), fingerprints)
    return {fingerprint: folder / name for fingerprint, name in names.items()}


def _move(file: Path, target: Path) -> None:
    """If another file has that name, the picture gets a longer one."""
    while target != file and target.exists():
        target = target.with_stem(f"{target.stem}_")
    try:
        target.parent.mkdir(exist_ok=True)
        file.rename(target)
    except OSError as error:
        raise EvenhandError(f"Could not move {file} to {target}: {error.strerror}.") from error
