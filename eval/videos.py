"""A video counts as one picture. A few of its frames are read, and their readings are averaged."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median_low
from typing import IO, Any, TypeVar

from PIL import Image

from ..common.errors import EvenhandError
from .pictures import Picture, decode, identify, what_to_do_about
from .readers.interface import Belief, Reader, Reading, believe

FRAMES_READ = 3
_VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm")
# FFmpeg goes by a file's content, and some of its formats are lists of other files to open.
_CONTAINERS = "mov,matroska"
_ANIMATED_FORMATS = ("GIF", "PNG", "WEBP")  # the further frames of a JPEG or a TIFF are no film

Frame = TypeVar("Frame")


def is_video(name: str) -> bool:
    return name.lower().endswith(_VIDEO_SUFFIXES)


def middle_of(frames: Sequence[Frame]) -> Frame:
    """Returns the frame that stands for a video in a report."""
    return frames[len(frames) // 2]


def open_frames(path: Path) -> list[Image.Image]:
    """Returns the frames to read of a picture's or a video's file. A still picture has one."""
    return frames_of(path if is_video(path.name) and path.is_file() else identify(path))


def frames_of(source: Image.Image | Path | bytes) -> list[Image.Image]:
    """Returns the frames to read of what `identify` gave, or of a video's file or bytes."""
    if isinstance(source, Image.Image):
        return _frames_of_image(source)
    import av

    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            frames = _decode_video(file)
    except (av.FFmpegError, OSError, ValueError):
        frames = []
    if not frames:
        raise EvenhandError("not a video that can be played; copy it again, or export it as an MP4")
    return frames


def _spread_over(frames: Sequence[Frame]) -> list[Frame]:
    """Takes the middle of each of some equal parts, since a video may fade in and out."""
    parts = min(FRAMES_READ, len(frames))
    return [frames[(2 * part + 1) * len(frames) // (2 * parts)] for part in range(parts)]


def _frames_of_image(stored: Image.Image) -> list[Image.Image]:
    frames = []
    try:
        if stored.format in _ANIMATED_FORMATS and getattr(stored, "is_animated", False):
            with stored:
                for number in _spread_over(range(getattr(stored, "n_frames", 1))):
                    stored.seek(number)
                    frames.append(stored.copy())
    except Exception as error:  # Pillow's decoders raise many kinds
        raise what_to_do_about(error) from error
    return list(map(decode, frames or [stored]))


def _decode_video(file: IO[bytes]) -> list[Image.Image]:
    import av

    with av.open(file, "r", container_options={"format_whitelist": _CONTAINERS}) as container:
        if not container.streams.video:
            return []
        stream = container.streams.video[0]
        times = sorted(packet.pts for packet in container.demux(stream) if packet.pts is not None)
        frames = []
        for time in _spread_over(times):
            container.seek(time, stream=stream)  # to the key frame before it
            for frame in container.decode(stream):
                if frame.pts is None or frame.pts >= time:
                    frames.append(_upright(frame))
                    break
        return frames


def _upright(frame: Any) -> Image.Image:
    """A phone stores an upright video on its side, with the angle to turn it by."""
    image: Image.Image = frame.to_image()
    return image.rotate(frame.rotation, expand=True) if frame.rotation else image


def read_frames(reader: Reader, frames: Sequence[Picture]) -> Reading:
    """Returns one reading for the frames of a video, or for the one frame of a picture.

    It is that of a frame with the usual number of people. Their beliefs are averaged over all such
    frames, in which they are taken to stand in the same order.
    """
    readings = [reader.read(frame) for frame in frames]
    with_somebody = [each for each in readings if each.beliefs or each.persons]
    if len(readings) == 1 or not with_somebody:
        return middle_of(readings)
    usual = median_low(len(each.persons) for each in with_somebody)
    alike = [each for each in with_somebody if len(each.persons) == usual]
    chosen = middle_of(readings) if middle_of(readings) in alike else alike[0]

    persons = []
    beliefs = _mean_beliefs(alike) if usual < 2 else chosen.beliefs
    for place, person in enumerate(chosen.persons):
        of_person = _mean_beliefs([each.persons[place].reading for each in alike])
        persons.append(replace(person, reading=replace(person.reading, beliefs=of_person)))
        if usual >= 2 and person.reading.beliefs == chosen.beliefs:  # the picture's main person
            beliefs = of_person
    why_unread = chosen.why_unread if beliefs.keys() == chosen.beliefs.keys() else ""
    return replace(chosen, beliefs=beliefs, persons=tuple(persons), why_unread=why_unread)


def _mean_beliefs(readings: Sequence[Reading]) -> dict[str, Belief]:
    means = {}
    for axis in dict.fromkeys(axis for reading in readings for axis in reading.beliefs):
        beliefs = [reading.beliefs[axis] for reading in readings if axis in reading.beliefs]
        classes = list(dict.fromkeys(name for each in beliefs for name in each.probabilities))
        chances = (fmean(each.probabilities.get(name, 0) for each in beliefs) for name in classes)
        mean = believe(classes, chances)
        # A reader's label need not be its likeliest class, as with `OTHER`.
        all_agree = len({each.label for each in beliefs}) == 1
        means[axis] = replace(mean, label=beliefs[0].label) if all_agree else mean
    return means
