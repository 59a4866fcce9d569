"""Writes the tagger's two files: `python -m tools.tagger.train PROMPTS.jsonl`."""

import argparse
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from evenhand.prompting.reading.tagger import (
    MEANING_FEATURES,
    VECTORS,
    WEIGHTS,
    Network,
    features_of,
)

from .data import own_prompts, real_prompts, texts_in
from .examples import Example, example_of, vary
from .vectors import write_vectors

_OWN_PROMPT_REPEATS = 2
_WORDS_PER_BATCH = 700
_PROMPT_OVERHEAD = 8  # words, so that a batch of short prompts is not huge
_LENGTH_JITTER = 2  # words, so that each epoch has other batches

_MEANING_DROPOUT = 0.08  # so that the network learns to use the flags too
_MEANING_NOISE = 0.2
_KNOWN_NAME_DROPOUT = 0.25  # so that it also learns to find the names that are not listed
_LABEL_SMOOTHING = 0.03
_TAGS_WEIGHT, _BEST_WEIGHT = 0.7, 0.3  # in the loss, where `shows` has 1
_LOSS_DIVISOR = 24  # the same for every batch, so that every prompt counts alike
_IMPOSSIBLE = -1e4  # as a log probability

_LEARNING_RATE = 3e-3
_WARM_UP_START, _WARM_UP_SLOPE = 0.02, 20  # the rate peaks after a twentieth of the training
_WEIGHT_DECAY = 0.1
_MAX_GRADIENT_NORM = 2.0


def train(examples: list[Example], epochs: int, seed: int) -> Network:
    torch.manual_seed(seed)
    random = Random(seed)
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    for epoch in range(epochs):
        batches = _batches(examples, random)
        total_loss = 0.0
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / epochs
            warm_up = _WARM_UP_SLOPE * progress + _WARM_UP_START
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(warm_up, 1 - progress)
            optimiser.zero_grad()
            loss = _summed_loss(network, batch)
            (loss / _LOSS_DIVISOR).backward()
            nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM)
            optimiser.step()
            total_loss += loss.item()
        print(f"epoch {epoch + 1}, loss {total_loss / len(examples):.3f}", flush=True)
    return network


def _batches(examples: list[Example], random: Random) -> list[list[Example]]:
    """Returns one epoch's batches, each of prompts that are about equally long."""
    by_length = sorted(
        examples, key=lambda example: len(example.tokens) + _LENGTH_JITTER * random.random()
    )
    batches: list[list[Example]] = [[]]
    for example in by_length:
        if len(batches[-1]) * (len(example.tokens) + _PROMPT_OVERHEAD) > _WORDS_PER_BATCH:
            batches.append([])
        batches[-1].append(vary(example, random))
    random.shuffle(batches)
    return batches


def _summed_loss(network: Network, batch: list[Example]) -> Tensor:
    tables = [features_of(example.tokens, example.add_ons) for example in batch]
    features = pad_sequence(tables, batch_first=True)
    meanings = features[..., :MEANING_FEATURES]
    meanings *= torch.rand(*features.shape[:2], 1) > _MEANING_DROPOUT
    meanings += _MEANING_NOISE * torch.randn_like(meanings) * (meanings != 0)
    features[..., -1] *= torch.rand(len(batch), 1) > _KNOWN_NAME_DROPOUT
    shows, tags, best = network(features)
    tags, best = tags[:, :-1], best[:, :-1]  # the last row only marks the end

    allowed = pad_sequence(
        [example.allowed for example in batch], batch_first=True, padding_value=1
    )
    tags_loss = -tags.log_softmax(-1).masked_fill(~allowed, _IMPOSSIBLE).logsumexp(-1).sum()
    wanted_best = pad_sequence([example.best for example in batch], batch_first=True)
    best_loss = functional.binary_cross_entropy_with_logits(best, wanted_best, reduction="sum")
    wanted_shows = torch.tensor([example.shows for example in batch])
    shows_loss = functional.cross_entropy(
        shows, wanted_shows, reduction="sum", label_smoothing=_LABEL_SMOOTHING
    )
    return shows_loss + _TAGS_WEIGHT * tags_loss + _BEST_WEIGHT * best_loss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prompts", type=Path)
    parser.add_argument(
        "--parts", nargs="+", default=["training", "development", "rules", "doubtful"]
    )
    parser.add_argument("--epochs", type=int, default=14)
    parser.add_argument("--networks", type=int, default=2)
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)
    if not VECTORS.exists():
        write_vectors(texts_in(arguments.prompts))
    prompts = [
        prompt for prompt in real_prompts(arguments.prompts) if prompt.part in arguments.parts
    ]
    prompts += own_prompts() * _OWN_PROMPT_REPEATS
    examples = [example for example in map(example_of, prompts) if example.tokens]
    networks = nn.ModuleList()
    for seed in range(arguments.networks):
        networks.append(train(examples, arguments.epochs, seed))
        save_file({name: weight.half() for name, weight in networks.state_dict().items()}, WEIGHTS)


if __name__ == "__main__":
    main()
