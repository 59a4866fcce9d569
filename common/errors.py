"""The error that Evenhand raises on purpose, and the limits that it enforces."""

MAX_AXES = 16
MAX_ATTRIBUTES = 256
MAX_COMBINATIONS = 4096
MAX_PROMPTS = 20_000
MAX_BATCH = 4096
MAX_MIX_CHARACTERS = 100_000
MAX_MIX_LINES = 128


class EvenhandError(ValueError):
    """Input that Evenhand refuses. The message is written for the user and says what to do."""

    __module__ = "evenhand"  # ComfyUI shows it before the message, and would show the pack's path


def check_limit(count: int, limit: int, what: str, advice: str) -> None:
    if count > limit:
        raise EvenhandError(f"{count:,} {what} is past the limit of {limit:,}. {advice}")
