"""Other names of methods, which stored studies and documented flags still use."""

from dataclasses import replace

from .built_in import TABLE, TABLE_MUTED, WORDS
from .record import METHODS, Method

PROMPT = replace(WORDS, name="prompt")
TABLE_KEPT = replace(TABLE, name="table_kept")


def compared_as(name: str) -> Method:
    """Returns the method that a name means in a study or the demo, whose `table` is the paper's."""
    return TABLE_MUTED if name == TABLE.name else METHODS.named(name)
