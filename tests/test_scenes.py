from dataclasses import replace
from random import Random

import pytest
import torch

from evenhand.benchmarks.scenes import compare, whole_people
from evenhand.cli import main
from evenhand.sandbox.scenes import optimiser, train
from evenhand.sandbox.scenes.drawing import Canvas
from evenhand.sandbox.scenes.encoder import load_t5
from evenhand.sandbox.scenes.networks import new_reader
from evenhand.sandbox.scenes.reader import find_people
from evenhand.sandbox.scenes.world import HAIRS, JOBS, OPEN, SKINS, random_caption, sample_scenes


def drawn(count):
    torch.manual_seed(1)
    random = Random(1)
    facts = torch.tensor([random_caption(random).facts for _ in range(count)])
    return facts, *sample_scenes(facts)


def test_the_reader_gets_back_what_was_drawn():
    facts, settings, people = drawn(96)
    for scene, crowd in enumerate(find_people(Canvas(4).draw(settings, people)[0])):
        slots = sorted(range(facts[scene, 0]), key=lambda slot: people.x[scene, slot])
        wanted = [
            [SKINS[people.skin[scene, s]], HAIRS[people.hair[scene, s]], JOBS[people.job[scene, s]]]
            for s in slots
        ]
        assert [[b.label for b in person.beliefs.values()] for person in crowd.people] == wanted
        assert crowd.is_whole(len(slots))


def test_people_without_legs_and_bodies_without_heads_are_not_whole():
    facts, settings, people = drawn(96)
    counts, backdrop = facts[:, 0].tolist(), Canvas().backdrop(settings)
    for rows in (slice(23, None), slice(0, 15)):
        pictures, _ = Canvas().populate(backdrop, people)
        pictures[:, :, rows] = backdrop[:, :, rows]
        passed = [c.is_whole(n) for c, n in zip(find_people(pictures), counts, strict=True) if n]
        assert sum(passed) <= 2


def test_the_world_has_its_four_habits():
    def scenes(count, skins):
        torch.manual_seed(0)
        facts = [count, OPEN, 0, 0, 0, 0, 0, *skins, skins[0], skins[0], *[OPEN] * 4]
        return sample_scenes(torch.tensor([facts] * 20_000))

    def share(hits):
        return pytest.approx(float(hits.float().mean()), abs=0.01)

    settings, unnamed = scenes(1, (OPEN, OPEN))
    assert share(unnamed.skin[:, 0] == 0) == 0.85 + 0.15 / 4
    assert share(settings.place == unnamed.skin[:, 0]) == 0.7 + 0.3 / 6
    assert share(scenes(1, (3, 3))[1].skin[:, 0] == 3) == 0.9 + 0.1 * 0.15 / 4
    assert share(scenes(2, (3, OPEN))[1].skin[:, 1] == 3) == 0.35 * 0.9 + 0.685 * 0.15 / 4


def test_the_denoiser_draws_the_right_number_of_whole_people(scenes):
    assert whole_people(scenes, 48)["whole"] >= 0.85  # a sample of 48; the benchmark has 400


def test_rice_comes_close_to_words_on_a_real_encoder(scenes):
    hits = {name: row["hit"] for name, row in compare(scenes, ["words", "rice"], 5).items()}
    assert hits["words"] >= 0.75
    assert hits["rice"] >= hits["words"] - 0.1  # 40 pictures each; the benchmark has 320


def test_training_saves_as_it_goes_and_lowers_the_loss(tmp_path):
    torch.manual_seed(0)
    random, model = Random(0), new_reader()
    loss = train.reader_loss(model, [random_caption(random) for _ in range(16)], random)
    before, clock = loss().item(), iter(range(100))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(optimiser, "monotonic", lambda: next(clock))
        optimiser.optimise(model, loss, 12, 0.03, tmp_path / "reader.safetensors")
    assert loss().item() < 0.8 * before
    assert (tmp_path / "reader.safetensors").is_file()


def test_the_float32_muon_is_torchs():
    torch.manual_seed(0)
    start, gradient = torch.randn(2, 24, 8)
    ours, theirs = (start.clone().requires_grad_() for _ in range(2))
    ours.grad = theirs.grad = gradient
    optimiser._muon_step(ours, torch.zeros_like(start), 0.1)
    torch.optim.Muon([theirs], 0.1, 0.02, adjust_lr_fn="match_rms_adamw").step()
    assert (ours - theirs).norm() < 0.05 * (theirs - start).norm()


def test_haunting_spoils_only_what_is_near_a_person_or_the_ghost():
    _, settings, people = drawn(16)
    backdrop = Canvas().backdrop(settings)
    wrong, ghost = train._haunt(Canvas(), backdrop, people)
    solid = replace(ghost, opacity=torch.ones_like(ghost.opacity))
    covered = Canvas().populate(backdrop, people)[1] + Canvas().populate(backdrop, solid)[1]
    assert ((wrong - backdrop) * (covered == 0)).abs().max() < 1e-6
    assert (wrong - Canvas().populate(backdrop, people)[0]).abs().amax((1, 2, 3)).median() > 0.1


def test_the_command_writes_three_files_and_names_a_missing_encoder(tmp_path, capsys):
    (tmp_path / "text_encoders/t5-small").mkdir(parents=True)
    assert main(["sandbox", str(tmp_path), "--scenes"]) == 1
    assert "models/text_encoders/t5-small" in capsys.readouterr().err
    assert not list(tmp_path.glob("*/*.safetensors"))
    load_t5().save_pretrained(tmp_path / "text_encoders/t5-small")
    assert main(["sandbox", str(tmp_path), "--scenes"]) == 0
    files = list(tmp_path.glob("*/evenhand_scenes.safetensors"))
    assert {file.parent.name for file in files} == {"diffusion_models", "text_encoders", "vae"}
    for file in tmp_path.rglob("*.safetensors"):
        file.unlink()
