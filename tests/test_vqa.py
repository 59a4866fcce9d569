"""The VQA models, and the readers Ask and Coherence. BLIP is real, and GIT and ViLT are small."""

import csv
import pickle
from collections import defaultdict

import pytest
import torch
import transformers
from PIL import Image
from safetensors.torch import load_file, save_file

from evenhand.common.errors import EvenhandError
from evenhand.eval.pictures import Picture, open_image
from evenhand.eval.readers.ask import Ask
from evenhand.eval.readers.coherence import Coherence, questions_for
from evenhand.eval.readers.vqa import Blip, Git, Vilt
from evenhand.mix.parsing import parse_mix
from support.data import astronaut, shared
from support.small_readers import save_small_vqa

CONCEPTS = ["nurse", "police officer"]  # of unequal length, so that one is padded
QUESTIONS = [
    "Is the person in this image a nurse?",
    "Is the person in this image a police officer?",
]


@pytest.fixture(scope="module")
def blip():
    return Blip()


@pytest.fixture
def small(tmp_path):
    save_small_vqa(tmp_path)
    return [tmp_path]


def first_token_yes(model, **inputs):
    settings = {"max_new_tokens": 1, "output_logits": True, "return_dict_in_generate": True}
    logits = model.network.generate(**inputs, **settings).logits[0]
    return logits.softmax(-1)[0, model.tokenizer.vocab["yes"]].item()


def test_blip_equals_generate_and_knows_an_astronaut(blip):
    processor = transformers.BlipProcessor(blip.image_processor, blip.tokenizer)
    questions = [QUESTIONS[1], "Is the person in this image an astronaut?"]
    wanted = [
        first_token_yes(blip, **processor(astronaut(), q, return_tensors="pt")) for q in questions
    ]
    assert blip.chance_of_yes(astronaut(), questions).tolist() == pytest.approx(wanted, abs=1e-4)
    assert wanted[1] > 0.5 > wanted[0]


def test_blip_matches_the_reference_scores(blip):
    by_file = defaultdict(list)
    with shared("coherence_blip.csv").open() as file:
        for row in csv.DictReader(file):
            by_file[row["file"]].append(row)
    worst = 0
    for name, rows in list(by_file.items())[::9]:  # benchmarks/readers.py has all 17
        questions = [questions_for([row["concept"]], row["wording"])[0] for row in rows]
        scores = blip.chance_of_yes(open_image(shared(name)), questions).tolist()
        worst = max(worst, *(abs(s - float(r["p_yes"])) for s, r in zip(scores, rows, strict=True)))
    assert len(by_file) == 17
    assert worst < 0.0002  # it is about 0.00001


def test_git_equals_generate(small):
    git = Git(small)
    pixels = git.image_processor(astronaut(), return_tensors="pt").pixel_values
    ids = [
        torch.tensor([[2, *git.tokenizer.encode(q, add_special_tokens=False)]]) for q in QUESTIONS
    ]
    wanted = [
        first_token_yes(
            git, pixel_values=pixels, input_ids=row, attention_mask=torch.ones_like(row)
        )
        for row in ids
    ]
    assert git.chance_of_yes(astronaut(), QUESTIONS).tolist() == pytest.approx(wanted, rel=1e-3)
    assert wanted[0] != pytest.approx(wanted[1], rel=0.01)


def test_vilt_equals_its_forward_pass_and_leaves_the_generator_alone(small):
    vilt, image = Vilt(small), astronaut().crop((0, 0, 512, 300))
    processor = transformers.AutoProcessor.from_pretrained(small[0] / "vilt-b32-finetuned-vqa")
    logits = [vilt.network(**processor(image, q, return_tensors="pt")).logits[0] for q in QUESTIONS]
    state = torch.get_rng_state()
    assert vilt.chance_of_yes(image, QUESTIONS).tolist() == pytest.approx(
        [x.softmax(0)[2].item() for x in logits], rel=1e-3
    )
    assert torch.equal(state, torch.get_rng_state())
    assert 0 < vilt.chance_of_yes(Image.new("RGB", (900, 2)), QUESTIONS)[0] < 1
    with pytest.raises(EvenhandError, match="past the limit of 40"):
        Coherence([vilt], ["nurse " * 40])


def test_coherence_gives_each_model_beside_the_mean(small):
    git, vilt = Git(small), Vilt(small)
    numbers = Coherence([git, vilt], CONCEPTS).read(Picture(astronaut())).numbers
    gits, vilts = (model.chance_of_yes(astronaut(), QUESTIONS).tolist() for model in (git, vilt))
    assert numbers["coherence"] == pytest.approx((gits[0] + vilts[0]) / 2)
    assert numbers["coherence_git"] == pytest.approx(gits[0])
    assert numbers["coherence_vilt (police officer)"] == pytest.approx(vilts[1])


def test_an_incomplete_model_is_an_error_that_says_where_to_get_it(small):
    path = small[0] / "git-large-textvqa" / "model.safetensors"
    weights = {key: value.clone() for key, value in load_file(path).items() if "layer.1" not in key}
    save_file(weights, path, {"format": "pt"})
    with pytest.raises(EvenhandError, match=r"huggingface\.co/microsoft/git-large-textvqa.*lacks"):
        Git(small)


def test_ask_reads_any_axis_and_not_an_empty_picture(blip):
    ask = Ask(
        blip, parse_mix("gender: male, female\nmood: crying, smiling\nprop: holding a guitar")
    )
    beliefs = ask.read(Picture(astronaut())).beliefs
    assert [belief.label for belief in beliefs.values()] == ["female", "smiling", "other"]
    assert ask.read(Picture(Image.new("RGB", (99, 99)))).beliefs == {}


def test_ask_agrees_with_fairfaces_gender_labels(blip):
    """It reads one face of each label."""
    ask = Ask(blip, parse_mix("gender: female, male"))
    with shared("faces/labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    for gender in ("Female", "Male"):
        file = next(row["file"] for row in rows if row["gender"] == gender)
        reading = ask.read(Picture(open_image(shared("faces") / file)))
        assert reading.beliefs["gender"].label == gender.lower()


def test_a_bin_file_loads_only_if_it_holds_nothing_but_tensors(small):
    folder = small[0] / "vilt-b32-finetuned-vqa"
    wanted = Vilt(small).chance_of_yes(astronaut(), QUESTIONS)
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    torch.testing.assert_close(Vilt(small).chance_of_yes(astronaut(), QUESTIONS), wanted)

    class TouchesAFile:
        def __reduce__(self):
            return (folder / "ran").touch, ()

    (folder / "pytorch_model.bin").write_bytes(pickle.dumps(TouchesAFile(), 2))
    with pytest.raises(EvenhandError, match="Could not load"):
        Vilt(small)
    assert not (folder / "ran").exists()
