"""Makes the tagger's word vectors from what a sentence encoder knows of each word."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from evenhand.prompting.reading.lexicon import fold
from evenhand.prompting.reading.tagger import VECTOR_WIDTH, VECTORS

SOURCE = "sentence-transformers/all-mpnet-base-v2"
_STEPS_PER_DEVIATION = 24  # so that a signed byte holds five standard deviations
_LEAST_PROMPTS_WITH_A_WORD = 5
_WORDS_PER_BATCH = 256


def write_vectors(prompts: Iterable[str]) -> None:
    """Saves a vector for each ASCII word piece, and for each word that is common in prompts.

    It joins the encoder's input for the word, which knows its form, with its output, which knows its
    meaning. That is cut to the main directions, and stored as bytes.
    """
    from transformers import AutoModel, AutoTokenizer

    tokenizer, encoder = AutoTokenizer.from_pretrained(SOURCE), AutoModel.from_pretrained(SOURCE)
    row_of = tokenizer.get_vocab()
    pieces = [piece for piece in row_of if piece.isascii() and not piece.startswith("[unused")]
    pieces.sort(key=row_of.__getitem__)
    counts = Counter(word for text in prompts for word in set(re.findall("[a-z]+", fold(text))))
    common = (word for word, count in counts.items() if count >= _LEAST_PROMPTS_WITH_A_WORD)
    words = sorted(word for word in common if word not in row_of)
    rows = [[row_of[piece]] for piece in pieces]
    rows += tokenizer(words, add_special_tokens=False).input_ids
    inputs = encoder.get_input_embeddings().weight.detach()
    forms = torch.stack([inputs[each].mean(0) for each in rows])
    meanings = _encoded(
        [[tokenizer.cls_token_id, *each, tokenizer.sep_token_id] for each in rows], encoder
    )
    table = torch.cat([functional.normalize(each - each.mean(0)) for each in (forms, meanings)], 1)
    _, directions = torch.linalg.eigh(table.T @ table)  # the main ones come last
    reduced = table @ directions[:, -VECTOR_WIDTH:]
    steps = (reduced / reduced.std() * _STEPS_PER_DEVIATION).round()
    vectors = steps.clamp(-127, 127).to(torch.int8).contiguous()
    text = torch.frombuffer(bytearray("\n".join(pieces + words).encode()), dtype=torch.uint8)
    save_file({"pieces": text, "vectors": vectors}, VECTORS)


@torch.inference_mode()
def _encoded(rows: list[list[int]], encoder: Any) -> Tensor:
    """Returns the mean output for each list of token ids. Those of one length share a batch."""
    outputs = torch.zeros(len(rows), encoder.config.hidden_size)
    lengths = torch.tensor([len(each) for each in rows])
    for length in lengths.unique():
        for batch in (lengths == length).nonzero()[:, 0].split(_WORDS_PER_BATCH):
            ids = torch.tensor([rows[index] for index in batch])
            outputs[batch] = encoder(ids).last_hidden_state.mean(1)
    return outputs
