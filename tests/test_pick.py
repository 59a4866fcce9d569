"""`evenhand pick`."""

import random
import shutil
from collections import Counter
from itertools import combinations

import pytest

import evenhand
from evenhand.cli import main
from evenhand.common.errors import EvenhandError
from evenhand.mix.parsing import parse_mix
from evenhand.sets.people import Look
from evenhand.sets.solver import nearest_to_mix
from support.patches import AZURE, EMERALD, LOOKS, MIX, SCARLET, SHADES, dim, picture
from support.sets import looks_in_folder, patch_reader, write_video  # noqa: F401


def make_folder(folder, *pictures):
    """Each picture is a colour, or a list of them."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, people in enumerate(pictures):
        colours = people if isinstance(people, list) else [people]
        picture(*colours, serial=number).save(folder / f"{number}.png")
    return folder


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def pick(folder, count, mix=MIX, **options):
    return evenhand.pick(folder, mix, count, reader="patches", **options)


def test_the_command_copies_the_mix_with_its_captions_and_changes_nothing(tmp_path, capsys):
    source, out = tmp_path / "all", tmp_path / "out"
    make_folder(source / "10_cook", *[SCARLET] * 8, EMERALD, EMERALD, AZURE, [])
    write_video(source / "10_cook/clip.mp4", [picture(AZURE)] * 6)
    for name in [*(f"{number}.txt" for number in range(12)), "8.png.caption", "clip.txt"]:
        (source / "10_cook" / name).write_text(name)
    (source / "broken.jpg").write_text("no picture")
    (source / "phone.heic").write_text("no picture")
    before = contents(source)
    flags = ["--mix", MIX, "--count", "6", "--out", str(out), "--reader", "patches"]
    assert main(["pick", str(source), *flags]) == 0

    assert contents(source) == before
    assert contents(out).items() < before.items()
    assert looks_in_folder(out / "10_cook") == ["azure", "emerald", "emerald", "scarlet", "scarlet"]
    pictures = [file for file in (out / "10_cook").iterdir() if file.suffix in (".png", ".mp4")]
    captions = {file.with_suffix(".txt").name for file in pictures} | {"8.png.caption"}
    assert {file.name for file in (out / "10_cook").iterdir() if file not in pictures} == captions
    printed = capsys.readouterr().out
    assert "look: 2 scarlet (2 asked), 2 emerald (2 asked), 2 azure (2 asked)" in printed
    assert "Files of a kind that is not read: 1, such as phone.heic." in printed
    assert "could not read broken.jpg" in printed and "Unmet" not in printed


def test_it_says_what_is_lacking_and_takes_no_file_twice(tmp_path):
    make_folder(tmp_path, *[SCARLET] * 6, *[EMERALD] * 6, AZURE)
    shutil.copy(tmp_path / "12.png", tmp_path / "again.png")
    picked = pick(tmp_path, 9)
    assert picked.lacking == {"azure": 2}
    assert "Unmet: 2 more who are azure would meet the mix. The whole folder has 1." in picked.notes
    assert "Copies of another file, which were left out: 1." in picked.notes


def test_everybody_in_a_group_counts_and_people_outside_the_mix_come_last(tmp_path):
    make_folder(tmp_path, [SCARLET] * 3, [SCARLET, AZURE], [SCARLET] * 2, [EMERALD] * 2, SCARLET)
    assert [file.name for file in pick(tmp_path, 2, "look: scarlet, emerald")] == ["2.png", "3.png"]


def test_it_balances_the_combinations_too(tmp_path):
    colours = [SCARLET, dim(SCARLET), AZURE, dim(AZURE)]
    make_folder(tmp_path, *colours * 4)
    picked = pick(tmp_path, 8, "look: scarlet, azure\nshade: bright, dim")
    assert Counter(int(file.stem) % 4 for file in picked) == dict.fromkeys(range(4), 2)


def test_doubtful_pictures_come_last_but_the_most_typical_do_not_come_first(tmp_path):
    make_folder(tmp_path, *[(140, 100, 0)] * 10, *[(215, 25, 0)] * 10, *[SCARLET] * 10)
    assert {int(file.stem) // 10 for file in pick(tmp_path, 10, "look: scarlet")} == {1, 2}


def random_looks(chance, pictures, most_people):
    def person():
        return Look((*chance.choices(LOOKS, (6, 3, 1)), *chance.choices(SHADES, (3, 1))), (), 1)

    return [[person() for _ in range(chance.randint(1, most_people))] for _ in range(pictures)]


def people_off(looks, chosen, shares):
    """The gaps to the shares when each person counts one, and when each picture does."""
    people, pictures = Counter(), Counter()
    for index in chosen:
        for name in (name for look in looks[index] for name in look.attributes):
            people[name] += 1
            pictures[name] += 1 / len(looks[index])
    everybody = sum(len(looks[index]) for index in chosen)
    return sum(
        abs(people[name] - share * everybody) + abs(pictures[name] - share * len(chosen))
        for name, share in shares.items()
    )


@pytest.mark.parametrize("seed", range(5))
def test_no_other_subset_is_nearer(seed):
    looks = random_looks(random.Random(seed), 12, 3)
    shares = {"scarlet": 0.2, "emerald": 0.5, "azure": 0.3}
    mix = parse_mix("look: scarlet 20%, emerald 50%, azure 30%")
    chosen = nearest_to_mix(looks, list(map(str, range(12))), mix, 5)
    best = min(people_off(looks, subset, shares) for subset in combinations(range(12), 5))
    assert len(set(chosen)) == 5
    assert people_off(looks, chosen, shares) == pytest.approx(best)


def test_among_thousands_of_groups_it_meets_every_share():
    looks = random_looks(random.Random(0), 3000, 6)
    mix = parse_mix(f"{MIX}\nshade: bright, dim")
    chosen = nearest_to_mix(looks, list(map(str, range(3000))), mix, 200)
    shares = dict.fromkeys(LOOKS, 1 / 3) | dict.fromkeys(SHADES, 1 / 2)
    assert len(set(chosen)) == 200
    assert people_off(looks, chosen, shares) < 1


def test_what_cannot_work_is_refused_and_writes_nothing(tmp_path):
    source = make_folder(tmp_path / "all", SCARLET, AZURE, [])
    used = make_folder(tmp_path / "used", SCARLET)
    before = contents(tmp_path)
    for options, message in [
        ({"count": 1, "out": source / "picked"}, "which pick never changes"),
        ({"count": 1, "out": used}, "not an empty folder"),
        ({"count": 4}, "only 3 pictures and videos"),
        ({"count": 3, "out": tmp_path / "new"}, "only 2 different pictures with somebody"),
        ({"count": 0}, "above 0"),
        ({"count": 1, "mix": "hat: fez, cap"}, "cannot read fez, cap"),
    ]:
        with pytest.raises(EvenhandError, match=message):
            pick(source, **options)
    assert contents(tmp_path) == before


def test_a_copy_that_fails_leaves_no_half_set(tmp_path, monkeypatch):
    def copy_only_one(source, target):
        if list(target.parent.iterdir()):
            raise OSError(28, "No space left on device")
        target.write_bytes(source.read_bytes())

    monkeypatch.setattr(shutil, "copyfile", copy_only_one)
    with pytest.raises(EvenhandError, match="No space left"):
        pick(make_folder(tmp_path / "all", SCARLET, AZURE), 2, out=tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())


def test_of_two_copies_the_one_with_a_caption_is_taken(tmp_path):
    source = make_folder(tmp_path / "all", SCARLET)
    shutil.copy(source / "0.png", source / "0 - Copy.png")
    (source / "0.txt").write_text("a cook")
    pick(source, 1, out=tmp_path / "out")
    assert contents(tmp_path / "out").keys() == {"0.png", "0.txt"}


def test_the_places_of_a_lacking_attribute_go_evenly_to_the_others_of_the_mix(tmp_path):
    source = make_folder(tmp_path / "all", *[SCARLET] * 10, *[EMERALD] * 10, AZURE)
    pick(source, 13, out=tmp_path / "a")
    assert Counter(looks_in_folder(tmp_path / "a")) == {"scarlet": 6, "emerald": 6, "azure": 1}
    pick(source, 5, "look: scarlet, azure", out=tmp_path / "b")
    assert Counter(looks_in_folder(tmp_path / "b")) == {"scarlet": 4, "azure": 1}
