"""Presents a diffusers pipeline's text encoders as an `Encoder`."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ...common.errors import EvenhandError
from ...common.progress import in_chunks, silent
from ...vectors.conditioning import POOLED, Conditioning
from ...vectors.encoder import PROBES
from ...vectors.families import FAMILIES, T5, Family, Widths
from ...vectors.streams import Encoded, Tokenised, lay_out_streams

# A pipeline numbers its encoders in this order, leaving out those that its family does not use.
_KEYS_IN_ORDER = ("l", "g", T5)
_ATTRIBUTE_SUFFIXES = ("", "_2", "_3")
_PROMPTS_AT_ONCE = 32


def family_of(pipeline: Any) -> Family | None:
    """Returns the family of the pipeline's class or of one of its bases, or None if it is unknown."""
    class_names = {cls.__name__ for cls in type(pipeline).__mro__}
    for family in FAMILIES:
        if class_names & set(family.pipelines):
            return family
    return None


@dataclass(frozen=True)
class _TextModel:
    tokenizer: Any
    network: Any


class PipelineEncoder:
    """Encodes as the pipeline's `encode_prompt` does. An absent encoder adds no rows, as in ComfyUI."""

    def __init__(self, pipeline: Any) -> None:
        layout = family_of(pipeline)
        if layout is None:
            known = ", ".join(name for family in FAMILIES for name in family.pipelines)
            raise EvenhandError(
                f"With a {type(pipeline).__name__}, use the method `words`. "
                f"The others need one of {known}."
            )
        self.pipeline = pipeline
        self.layout = layout

        expected = _text_models(pipeline, layout)
        self._models = {key: model for key, model in expected.items() if model.network is not None}
        self.is_complete = len(self._models) == len(expected)
        """Whether every text encoder is loaded, without which the pipeline cannot encode by itself."""
        self._pooled_keys = [key for key in layout.pooled_widths if key in self._models]
        self._token_layout = [self._loaded_widths(widths) for widths in layout.token_layout or ()]

        self.family = layout.stored_name(self._pooled_keys)
        self.uses_pooled = bool(self._pooled_keys)
        self.token_width = self._find_token_width()

    def pooled(self, prompts: Sequence[str]) -> Tensor:
        vectors = []
        for chunk in in_chunks(prompts, _PROMPTS_AT_ONCE, silent):
            outputs = {
                key: self._run(key, self._unpadded_ids(key, chunk)) for key in self._pooled_keys
            }
            vectors.append(self._join_pooled(outputs, len(chunk)))
        return torch.cat(vectors)

    def encode(self, prompt: str) -> Conditioning:
        return self.encode_streams(prompt).conditioning

    def encode_streams(self, prompt: str) -> Encoded:
        outputs = {}
        tokenised = {}
        for key, model in self._models.items():
            ids = self._ids(key, [prompt])
            outputs[key] = self._run(key, ids)
            tokenised[key] = Tokenised(ids.tolist(), model.tokenizer.eos_token_id)
        conditioning = [[self._join_tokens(outputs), {POOLED: self._join_pooled(outputs, 1)}]]
        return Encoded(conditioning, lay_out_streams(self._token_layout, tokenised))

    def fingerprint(self) -> bytes:
        """Returns a hash of what the encoders make of a short prompt, which any LoRA changes.

        A hash of the weights would take longer, and would miss a change of an adapter's scale.
        """
        digest = hashlib.sha256()
        for key in self._models:
            states = self._run(key, self._unpadded_ids(key, PROBES[:1]))[0]
            digest.update(states.float().cpu().numpy().tobytes())
        return digest.digest()

    def _loaded_widths(self, usual_widths: Widths) -> Widths:
        """Returns the widths of these encoders as they are loaded. An absent one keeps its usual one."""
        return {
            key: self._models[key].network.config.hidden_size if key in self._models else width
            for key, width in usual_widths.items()
        }

    def _find_token_width(self) -> int:
        """Returns the width that the denoiser takes, to which SD3 pads CLIP's narrower tokens."""
        transformer = getattr(self.pipeline, "transformer", None)
        width = getattr(transformer, "config", {}).get("joint_attention_dim")
        return width or max(sum(widths.values()) for widths in self._token_layout)

    def _ids(self, key: str, prompts: Sequence[str]) -> Tensor:
        tokenizer = self._models[key].tokenizer
        return tokenizer(
            list(prompts),
            padding="max_length",
            max_length=self.layout.pipeline_t5_rows if key == T5 else tokenizer.model_max_length,
            truncation=True,
            return_tensors="pt",
        ).input_ids

    def _unpadded_ids(self, key: str, prompts: Sequence[str]) -> Tensor:
        """Cuts the ids after the last prompt's end. CLIP is causal, so its pooled vectors are the same."""
        ids = self._ids(key, prompts)
        ends = (ids == self._models[key].tokenizer.eos_token_id).int().argmax(1)
        return ids[:, : int(ends.max()) + 1]

    @torch.no_grad()
    def _run(self, key: str, ids: Tensor) -> Any:
        device = self.pipeline._execution_device
        return self._models[key].network(ids.to(device), output_hidden_states=key != T5)

    def _join_pooled(self, outputs: Mapping[str, Any], prompt_count: int) -> Tensor:
        """Returns the CLIP models' pooled vectors side by side, with zeros for an absent model."""
        vectors = []
        for key, width in self.layout.pooled_widths.items():
            if key in outputs:
                vector = outputs[key].get("text_embeds", outputs[key].get("pooler_output"))
                vectors.append(vector.float().cpu())
            else:
                vectors.append(torch.zeros(prompt_count, width))
        return torch.cat(vectors, 1)

    def _join_tokens(self, outputs: Mapping[str, Any]) -> Tensor:
        """Lays out T5's last states and each CLIP's last but one as [1, rows, width]."""
        states = {
            key: (output[0] if key == T5 else output.hidden_states[-2]).float().cpu()
            for key, output in outputs.items()
        }
        bands = []
        for widths in self._token_layout:
            heights = [states[key].shape[1] for key in widths if key in states]
            if not heights:
                continue
            side_by_side = [
                states.get(key, torch.zeros(1, max(heights), width))
                for key, width in widths.items()
            ]
            band = torch.cat(side_by_side, -1)
            bands.append(functional.pad(band, (0, self.token_width - band.shape[-1])))
        if not bands:
            raise EvenhandError("The pipeline was loaded without its text encoders. Load them too.")
        return torch.cat(bands, 1)


def _text_models(pipeline: Any, family: Family) -> dict[str, _TextModel]:
    """Returns each text encoder that the family uses. One that is not loaded has no `network`."""
    used = set(family.pooled_widths).union(*family.token_layout or ())
    keys = [key for key in _KEYS_IN_ORDER if key in used]
    models = {}
    for key, suffix in zip(keys, _ATTRIBUTE_SUFFIXES, strict=False):
        tokenizer = getattr(pipeline, f"tokenizer{suffix}")
        models[key] = _TextModel(tokenizer, getattr(pipeline, f"text_encoder{suffix}"))
    return models
