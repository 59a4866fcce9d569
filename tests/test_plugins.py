"""RICE, RIIDL and their mix. How well they steer is tested in test_sandbox.py."""

from dataclasses import replace

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from scipy.linalg import fractional_matrix_power

from evenhand.common.errors import EvenhandError
from evenhand.mix.cast import blend, deal
from evenhand.mix.parsing import parse_mix
from evenhand.sandbox.portraits.model import seeded_noise
from evenhand.sandbox.portraits.world import MIX as SANDBOX_MIX
from evenhand.vectors.denoiser import HookPoint, editing
from evenhand.vectors.plugins.dual import apply_dual
from evenhand.vectors.plugins.loading import check_encoder, load_plugin
from evenhand.vectors.plugins.rice import apply_rice
from evenhand.vectors.plugins.rice_fitting import fit_rice
from evenhand.vectors.plugins.rice_sites import Site
from evenhand.vectors.plugins.riidl import Window, apply_riidl
from evenhand.vectors.plugins.riidl_training import Training, train_riidl
from evenhand.vectors.plugins.whitening import turn_toward_whitened, whiten
from evenhand.vectors.recipe import Recipe
from evenhand.vectors.weighting import Gammas, group_weights
from support.fakes import CausalEncoder, word_vector

MIX = parse_mix("age: young, very old\nmood (after): grim")
RECIPE = Recipe(MIX, ("cook", "pilot", "judge"), ("a {concept}", "photo of a {concept} at work"))
NURSE = "a photo portrait of a nurse"
CAST = deal(SANDBOX_MIX, 4)


@pytest.fixture(scope="module")
def sandbox(methods):
    return methods.sandbox


@pytest.fixture(scope="module")
def plugins(sandbox):
    """Both plug-ins, made briefly. These tests need them to act, but not to act well."""
    recipe = Recipe(SANDBOX_MIX, ("doctor", "teacher"), intersections=False)
    training = Training(steps=12, batch=6, learning_rate=0.05)
    return {
        "rice": fit_rice(sandbox.encoder, recipe),
        "riidl": train_riidl(sandbox, sandbox.encoder, recipe, training),
    }


def predict(sandbox, conditioning):
    """Returns the model's output at an early step, for the images of `CAST`."""
    return sandbox.predict(seeded_noise(0, len(CAST)), torch.tensor(0.9), conditioning)


def test_whitening_is_the_formula():
    torch.manual_seed(0)
    features, offsets = torch.randn(7, 12) * torch.arange(12), torch.randn(3, 12)
    covariance = features.T.cov()
    shrunk = 0.9 * covariance + 0.1 * covariance.trace() / 12 * torch.eye(12)
    wanted = offsets @ torch.tensor(fractional_matrix_power(shrunk.numpy(), -0.5).real).float()
    torch.testing.assert_close(whiten(offsets, features), wanted, atol=1e-4, rtol=1e-3)
    turned = wanted / wanted.norm(dim=1, keepdim=True) * offsets.norm(dim=1, keepdim=True)
    torch.testing.assert_close(
        turn_toward_whitened(offsets, wanted, 0.1), 0.9 * offsets + 0.1 * turned
    )


def test_the_ridge_fit_follows_a_change_that_depends_on_the_prompt():
    torch.manual_seed(0)
    neutral, matrix, fresh = torch.randn(400, 6), torch.randn(6, 6), torch.randn(6)
    described = (neutral + neutral @ matrix + 3)[None]

    def error(rank):
        (offset,) = Site.fit(neutral, described, rank).predict(fresh, whitening=0)
        return (offset - (fresh @ matrix + 3)).norm()

    assert error(rank=6) < error(rank=0) / 5


@pytest.mark.parametrize("words", [1, 5, 7, 231], ids=lambda n: f"{n} words")
@pytest.mark.parametrize("padded_to", [0, 10])
def test_rice_gives_the_rewritten_prompts_tokens_at_any_length(words, padded_to):
    encoder = CausalEncoder(padded_to)
    encoded = encoder.encode_streams("nurse " * words)
    ((tokens, options),) = apply_rice(encoded, fit_rice(encoder, RECIPE, 0), deal(MIX, 2))
    assert torch.equal(tokens[1, :words], encoded.tokens[0, :words])
    added = torch.stack([word_vector(word) for word in ("very", "old", "grim")])
    torch.testing.assert_close(tokens[1, -3:], added)
    gain = max(1, 4 / (words + 1)) ** 0.5  # the recipe's prompts have 4 tokens on average
    wanted_end = words * word_vector("nurse") + gain * added.sum(0)
    torch.testing.assert_close(tokens[1, words], wanted_end, atol=1e-3, rtol=1e-4)
    assert tokens.shape[1] == max(padded_to, words + 4)
    assert options.get("attention_mask", tokens).shape[1] == tokens.shape[1]


def weights_by_name(cast, gammas=None):
    """Returns, for each image, the weights of the groups that it uses."""
    names = [" ".join(group) for group in RECIPE.groups()]
    weights = group_weights(cast, fit_rice(CausalEncoder(), RECIPE), gammas)
    images = []
    for row in weights.tolist():
        images.append({name: weight for name, weight in zip(names, row, strict=True) if weight})
    return images


@pytest.mark.parametrize(
    ("default", "text", "wanted"),
    [(1, "Age = 1.5;", {"young grim": 1, "young": 0.5}), (2, "mood: 0", {"young": 2})],
)
def test_each_axis_has_a_gamma(default, text, wanted):
    assert weights_by_name(deal(MIX, 1), Gammas.parse(default, text)) == [wanted]


@pytest.mark.parametrize(
    ("text", "message"), [("hat: 2", "gamma for 'hat'"), ("age: 1,5", "decimal point")]
)
def test_a_bad_gamma_is_refused(text, message):
    with pytest.raises(EvenhandError, match=message):
        weights_by_name(deal(MIX, 1), Gammas.parse(1, text))


def test_a_blend_interpolates():
    weights = weights_by_name(blend(MIX, 5))
    assert weights[0] == {"young grim": 1}
    assert weights[3] == {"young grim": 0.25, "very old grim": 0.75}


@pytest.mark.parametrize("exact", [False, True])
def test_gamma_zero_is_the_base_model_bit_for_bit(sandbox, plugins, exact):
    encoded, noise = sandbox.encoder.encode_streams(NURSE), seeded_noise(0, 4)
    off = apply_dual(encoded, **plugins, cast=CAST, gammas=Gammas(0), exact=exact)
    unsteered = sandbox.encoder.encode(NURSE)
    assert torch.equal(sandbox.sample(off, noise), sandbox.sample(unsteered, noise))


def test_two_passes_are_the_papers_mix_and_one_pass_is_its_first_order(sandbox, plugins):
    encoded = sandbox.encoder.encode_streams(NURSE)

    def dual(gamma, exact):
        steered = apply_dual(
            encoded, **plugins, cast=CAST, gammas=Gammas(gamma), lambda_rice=0.7, exact=exact
        )
        return predict(sandbox, steered)

    with_rice = predict(sandbox, apply_rice(encoded, plugins["rice"], CAST))
    with_riidl = predict(sandbox, apply_riidl(encoded.conditioning, plugins["riidl"], CAST))
    torch.testing.assert_close(dual(1, exact=True), 0.7 * with_rice + 0.3 * with_riidl)
    effect = (dual(0.02, exact=True) - dual(0, exact=True)).norm()
    difference = (dual(0.02, exact=True) - dual(0.02, exact=False)).norm()
    assert difference < 0.02 * effect


def test_riidl_acts_only_inside_its_window(sandbox, plugins):
    unsteered = sandbox.encoder.encode(NURSE)
    early = apply_riidl(unsteered, plugins["riidl"], CAST, window=Window(0, 0.5))
    late = apply_riidl(unsteered, plugins["riidl"], CAST, window=Window(0.5, 1))
    assert not torch.allclose(predict(sandbox, early), predict(sandbox, unsteered), atol=0.01)
    assert torch.equal(predict(sandbox, late), predict(sandbox, unsteered))


@pytest.mark.parametrize(
    ("point", "offset_rows", "changed"),
    [
        ((0, 0, 5), 2, [3, 4]),
        ((0, 0, 2), 4, [0, 1]),
        ((0, 5), None, [5, 6, 7]),
        ((0,), 3, [5, 6, 7]),
    ],
    ids=["text before the picture", "a short text", "the picture after it", "text alone"],
)
def test_an_offset_reaches_its_own_rows_and_no_others(point, offset_rows, changed):
    block, states = torch.nn.Identity(), torch.zeros(1, 8, 3)
    offset = torch.rand((2, offset_rows, 3) if offset_rows else (2, 3)) + 1
    with editing({"site": HookPoint(block, *point)}, lambda *_: offset):
        result = block(states)
    wanted = torch.zeros(2, 8, 3)
    wanted[:, changed] = offset[:, -len(changed) :] if offset_rows else offset[:, None]
    assert torch.equal(result, wanted)
    assert not states.any()


def test_training_is_seeded_and_stops_at_nan(sandbox):
    def train(**settings):
        recipe = Recipe(parse_mix("hair: long-haired"), ("doctor",))
        return train_riidl(sandbox, sandbox.encoder, recipe, Training(6, 2, **settings))

    assert train(seed=1).losses == train(seed=1).losses != train(seed=2).losses
    with pytest.raises(EvenhandError, match="NaN at step"):
        train(learning_rate=1e30)


@pytest.fixture(params=["rice", "riidl"])
def saved(request, plugins, tmp_path):
    """The path of a file that holds one of `plugins`."""
    path = tmp_path / "plugin.safetensors"
    plugins[request.param].save(path)
    return path


def test_a_plugin_steers_the_same_after_saving_and_loading(sandbox, plugins, saved):
    loaded, encoded = load_plugin(saved), sandbox.encoder.encode_streams(NURSE)

    def predict_with(plugin):
        both = plugins | {plugin.KIND: plugin}
        return predict(sandbox, apply_dual(encoded, **both, cast=CAST))

    assert torch.equal(predict_with(loaded), predict_with(plugins[loaded.KIND]))
    assert not torch.equal(predict_with(loaded), predict_with(replace(loaded, whitening=1)))


def test_a_plugin_is_refused_with_another_encoder(saved):
    with pytest.raises(EvenhandError, match=r"made for sandbox .*`clip` is causal"):
        check_encoder(load_plugin(saved), CausalEncoder())


def test_a_plugin_that_lacks_tensors_is_refused(saved):
    with safe_open(saved, "pt") as file:
        metadata = file.metadata()
    tensors = load_file(saved)
    kept = {name: tensor.clone() for name, tensor in tensors.items() if "whitened" not in name}
    save_file(kept, saved, metadata)
    with pytest.raises(EvenhandError, match=r"needs the tensors .*whitened.* holds only .*offsets"):
        load_plugin(saved)


def test_the_default_mix_is_even_only_beside_a_riidl_on_text_rows(sandbox, plugins):
    encoded = sandbox.encoder.encode_streams(NURSE)
    riidl = plugins["riidl"]
    on_picture = {site.removesuffix(".text"): each[:, 0] for site, each in riidl.offsets.items()}
    weak = replace(riidl, offsets=on_picture, whitened=on_picture, copies=1)
    for each, share in ((riidl, 0.5), (weak, 0.95)):
        ((by_default, _),) = apply_dual(encoded, plugins["rice"], each, CAST)
        ((as_typed, _),) = apply_dual(encoded, plugins["rice"], each, CAST, lambda_rice=share)
        assert torch.equal(by_default, as_typed)


def test_a_model_that_gives_nan_is_refused_before_the_prompts_are_encoded(sandbox, monkeypatch):
    slope = type(sandbox).slope
    monkeypatch.setattr(type(sandbox), "slope", lambda *arguments: slope(*arguments) * torch.nan)
    done = []
    recipe = Recipe(parse_mix("hair: long-haired"), ("doctor",))
    with pytest.raises(EvenhandError, match="bfloat16 or float32"):
        train_riidl(
            sandbox, sandbox.encoder, recipe, Training(6, 2), progress=lambda *at: done.append(at)
        )
    assert not done
