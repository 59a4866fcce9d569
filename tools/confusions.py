"""Measures Perceived's mistakes for the reports' intervals: `python -m tools.confusions FOLDER...`.

Each folder has a labels.csv, and pictures that took no part in fitting or choosing the reader. Run it
again whenever the reader changes.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from evenhand import audit
from evenhand.eval.cache import file_digest
from evenhand.eval.figures.aliases import parse_aliases
from evenhand.eval.figures.classes import class_of_label
from evenhand.eval.figures.labels import read_labels
from evenhand.eval.figures.sightings import WHOLE_PICTURE
from evenhand.eval.pages.spreadsheets import Record, to_csv
from evenhand.eval.readers.confusions import MEASUREMENTS_FILE
from evenhand.eval.readers.namings import HEAD_CLASSES
from evenhand.eval.readers.per_person import FACE_READERS_VERSION
from evenhand.eval.readers.portraits import PERCEIVED_HEADS

_HEADING = """\
# What Perceived read in labelled pictures. tools/confusions.py writes this file.
# The labels are those of FairFace's annotators (Karkkainen and Joo, WACV 2021, CC BY 4.0), and of the
# authors of maximus-powers/img-gen-bias-analysis (MIT).
# head {digest}, reader {version}
"""
_DECIMALS = 3


def measure(folder: Path) -> Iterator[Record]:
    """Yields each picture's kind, its labels, and its main person's chance of each class."""
    whole = audit(folder, readers=["perceived"], ask="gender: female, male").whole
    assert whole
    rows = whole.readings.rows
    labels = read_labels(folder / "labels.csv", folder, [row.file for row in rows])
    aliases = parse_aliases()
    by_axis = {axis: labels.of_axis(axis, aliases) for axis in HEAD_CLASSES}
    for row in rows:
        record: Record = {"kind": row.file.partition("/")[0] if "/" in row.file else "photograph"}
        for axis, classes in HEAD_CLASSES.items():
            label = by_axis[axis].get((row.file, WHOLE_PICTURE), "")
            record[axis] = class_of_label(label, {name: {name} for name in classes}, aliases)
        for axis, classes in HEAD_CLASSES.items():
            belief = row.readings[0].beliefs.get(axis)
            for name in classes:
                chance = round(belief.probabilities[name], _DECIMALS) if belief else 0
                record[name] = chance or None
        yield record


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    records = [record for folder in parser.parse_args().folders for record in measure(folder)]
    heading = _HEADING.format(digest=file_digest(PERCEIVED_HEADS), version=FACE_READERS_VERSION)
    MEASUREMENTS_FILE.write_text(heading + to_csv(records).decode().replace("\r", ""), "utf-8")
