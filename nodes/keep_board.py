"""Answers the editor, which shows on Keep how a set fills up, and lets the user overrule the reader."""

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..backends.comfy.folders import output_root
from ..common.errors import EvenhandError
from ..common.notes import notes_text
from ..eval.readings import thumbnail_of
from ..eval.videos import middle_of, open_frames
from ..mix.set_file import Entry
from ..sets.choosing import NOT_NEEDED
from ..sets.folder import SetFolder
from ..sets.notes import headline, in_doubt, what_is_left

ROUTE = "/evenhand/set"
_MAX_PICTURES_SHOWN = 200


def board(folder: SetFolder, since: str = "") -> dict[str, Any]:
    """Returns what Keep shows of a set. It has no `size` if the set has not been begun.

    `since` is the `stamp` of the board that the editor has already.
    """
    stamp = folder.stamp()
    if stamp == since:
        return {"is_unchanged": True}
    state = folder.look()
    if state is None:
        return {"stamp": stamp}

    def tile(entry: Entry, file: Path) -> dict[str, str]:
        subfolder = file.parent.relative_to(output_root()).as_posix()
        return {
            "id": entry.fingerprint,
            "role": str(entry.role),
            "cause": _why_turned_down(entry),
            "doubt": in_doubt(entry.doubt),
            "filename": file.name,
            "subfolder": subfolder,
        }

    def tiles(files: Mapping[str, Path]) -> list[dict[str, str]]:
        newest = state.entries_in(files)[-_MAX_PICTURES_SHOWN:]
        return [tile(entry, files[entry.fingerprint]) for entry in newest]

    left = what_is_left(state)
    return {
        "stamp": stamp,
        "size": state.size,
        "missing": len(state.missing),
        "headline": headline(state),
        "left": notes_text(left),
        "warnings": notes_text(note for note in left if note.is_warning),
        "kept": tiles(state.kept),
        "open": [str(request.role) for request in state.missing[:_MAX_PICTURES_SHOWN]],
        "turned_down": tiles(state.turned_down),
    }


def _why_turned_down(entry: Entry) -> str:
    if entry.was_kept:
        return "by you"
    return (entry.miss or NOT_NEEDED) if entry.is_judged else "not read yet"


def overrule(folder: SetFolder, fingerprint: str, keep: bool) -> dict[str, Any]:
    if folder.look() is None:
        raise EvenhandError(f'There is no set "{folder.name}".')
    folder.overrule(fingerprint, keep)
    return board(folder)


def thumbnail(folder: SetFolder, fingerprint: str) -> bytes:
    file = folder.file_of(fingerprint)
    if file is None:
        raise EvenhandError("That picture has been moved or deleted.")
    return thumbnail_of(middle_of(open_frames(file)))


def add_routes(server: Any) -> None:
    from aiohttp import web

    async def answer(request: Any, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            folder = SetFolder.named(request.query.get("name", ""), output_root())
            result = await asyncio.to_thread(work, folder, *arguments)
        except EvenhandError as error:
            return web.json_response({"error": str(error)}, status=400)
        if isinstance(result, bytes):
            return web.Response(body=result, content_type="image/jpeg")
        return web.json_response(result)

    @server.routes.get(ROUTE)
    async def show(request: Any) -> Any:
        return await answer(request, board, request.query.get("since", ""))

    @server.routes.get(ROUTE + "/{id}/thumbnail")
    async def show_picture(request: Any) -> Any:
        return await answer(request, thumbnail, request.match_info["id"])

    @server.routes.post(ROUTE + "/{id}/{action:accept|turn_down}")
    async def move_picture(request: Any) -> Any:
        keep = request.match_info["action"] == "accept"
        return await answer(request, overrule, request.match_info["id"], keep)
