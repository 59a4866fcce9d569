"""Fits linear heads on SigLIP's embeddings of portraits, starting from what its texts say."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from evenhand.common.hub import revision_of
from evenhand.eval.people.network_input import MODELS_FOLDER
from evenhand.eval.readers.portraits import SIGLIP, embed
from evenhand.eval.weights import Weights

_WORDINGS = ("a photo of the face of", "a drawing of")
_TEXT_TOKENS = 64  # SigLIP was trained on texts that are padded to this length
_PAD_TOKEN = 1
_TEXT_SCALE = 100  # turns cosines into logits
_STEP_SCALE = 10
_SAVE_EVERY = 100
_WEIGHTS = Weights()


def embed_all(portraits: Mapping[str, Callable[[], Image.Image]], cache: Path) -> Tensor:
    """Returns the embeddings [portraits, width], making only the portraits that the cache lacks."""
    by_name = load_file(cache) if cache.exists() else {}
    missing = [name for name in portraits if name not in by_name]
    for done, name in enumerate(missing, 1):
        siglip = _WEIGHTS.network("SiglipVisionModel", SIGLIP, MODELS_FOLDER)
        by_name[name] = embed(siglip, [portraits[name]()])[0]
        if done % _SAVE_EVERY == 0 or done == len(missing):
            save_file(by_name, cache.with_suffix(".new"))
            cache.with_suffix(".new").replace(cache)
    return torch.stack([by_name[name] for name in portraits])


def faces_of(*people: str) -> list[str]:
    """Returns captions for portraits of people such as "a woman"."""
    return [f"{wording} {person}" for wording in _WORDINGS for person in people]


def head_from_texts(texts_of_classes: Sequence[Sequence[str]]) -> Tensor:
    """Returns the weight [classes, width] that SigLIP's embeddings of each class's texts give."""
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    file = hf_hub_download(SIGLIP, "tokenizer.json", revision=revision_of(SIGLIP))
    tokenizer = Tokenizer.from_file(file)
    tokenizer.enable_padding(pad_id=_PAD_TOKEN, length=_TEXT_TOKENS)
    network = _WEIGHTS.network("SiglipTextModel", SIGLIP, MODELS_FOLDER).module

    def mean_of(texts: Sequence[str]) -> Tensor:
        ids = torch.tensor([encoded.ids for encoded in tokenizer.encode_batch(list(texts))])
        return functional.normalize(network(input_ids=ids).pooler_output, dim=1).mean(0)

    means = torch.stack([mean_of(texts) for texts in texts_of_classes])
    return _TEXT_SCALE * (means - means.mean(0))


def fit(
    embeddings: Tensor, allowed: Tensor, weights: Tensor, start: Tensor, ridge: float
) -> tuple[Tensor, Tensor]:
    """Returns the weight and bias of a logistic regression that `ridge` draws toward `start`.

    `allowed` are booleans [examples, classes], since a label may stand for several classes.
    `weights` say how much each example counts.
    """
    mean = embeddings.mean(0)
    step = torch.zeros_like(start, requires_grad=True)
    bias = torch.zeros(len(start), requires_grad=True)
    optimiser = torch.optim.LBFGS([step, bias], max_iter=100, line_search_fn="strong_wolfe")

    def compute_loss() -> Tensor:
        optimiser.zero_grad()
        logits = functional.linear(embeddings - mean, start + _STEP_SCALE * step, bias)
        errors = logits.logsumexp(1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(1)
        loss = (weights @ errors + ridge * step.square().sum()) / len(embeddings)
        loss.backward()
        return loss

    optimiser.step(compute_loss)
    weight = start + _STEP_SCALE * step.detach()
    return weight, bias.detach() - weight @ mean
