"""The guard's time for a prompt: `python -m evenhand.benchmarks.guard`."""

from ..casting.guard.lexicon import classify
from ..casting.guard.verdict import examine
from ..casting.mix import parse_mix
from .timing import best_seconds

MIX = parse_mix("gender: female, male\nrace: white, black, asian, indian\nage: young, elderly")
LONG = (
    "A weathered lighthouse keeper in a black oilskin coat climbs the spiral stairs at dusk, one "
    "hand on the brass rail, (storm clouds:1.2) gathering over a grey northern sea, gulls, "
) * 8

if __name__ == "__main__":
    print(f"loading: {1000 * best_seconds(lambda: examine('a nurse', MIX), repeats=1)[0]:.0f} ms")
    for prompt in ("a photo portrait of a nurse", LONG):

        def cold(prompt: str = prompt) -> None:
            classify.cache_clear()
            examine(prompt, MIX)

        print(f"{len(prompt.split())} words: {1000 * best_seconds(cold, repeats=9)[0]:.1f} ms")
