"""`evenhand.steer`, which turns a prompt and a mix into the arguments of a diffusers pipeline."""

import inspect
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

import torch
from torch import Tensor

from ...common.errors import EvenhandError
from ...mix.axes import Mix
from ...mix.parsing import parse_mix
from ...prompting.prompt_list import cast_prompts, issue_warnings
from ...prompting.subjects_to_cast import PromptRequest
from ...prompting.writing.rewrite import rewrite
from ...vectors import container
from ...vectors.conditioning import POOLED
from ...vectors.methods import Method, Models
from ...vectors.methods.built_in import RICE, TABLE, WORDS
from ...vectors.methods.record import text_method
from ...vectors.plugins.loading import check_encoder
from ...vectors.plugins.rice import Rice
from ...vectors.plugins.riidl import Riidl
from ...vectors.table import Table
from .encoder import PipelineEncoder, family_of


def steer(
    pipeline: Any,
    prompt: str,
    mix: str | Mix,
    count: int,
    method: str | PathLike[str] = "words",
    *,
    run: int = 0,
    shuffle: int = 0,
    negative_prompt: str | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """Returns the arguments for `count` pictures, to be used as in `pipeline(**steer(...))`.

    `method` is a name, or a table or RICE file that a node saved. `settings` are the method's.
    With `words`, the arguments are prompts. With any other method, they are embeddings.
    """
    if isinstance(method, str) and not method.endswith(container.SUFFIX):
        chosen, fitted = text_method(method), None
    else:
        chosen, fitted = _load_method(Path(method), PipelineEncoder(pipeline))
    mix = mix if isinstance(mix, Mix) else parse_mix(mix)
    request = PromptRequest(prompt, count, everybody=chosen.each_subject)
    prompt_casts = cast_prompts(mix, [request], run, shuffle)
    issue_warnings(prompt_casts)
    cast = prompt_casts[0].cast

    if chosen.apply is WORDS.apply and _takes_text(pipeline):
        values = chosen.with_defaults(settings)
        arguments = {"prompt": rewrite(prompt, cast, values["subject"], values["wording"])}
        if negative_prompt is not None:
            arguments["negative_prompt"] = [negative_prompt] * count
        return arguments

    encoder = PipelineEncoder(pipeline)
    models = Models(encoder, owners=(pipeline,), encoder_state=encoder.fingerprint)
    settings = {**chosen.quick(mix), **settings}
    ((tokens, options),) = chosen.steer(models, prompt, cast, settings, fitted=fitted, mix=mix)
    embeddings = {"prompt_embeds": tokens, "pooled_prompt_embeds": options[POOLED]}
    if negative_prompt is not None or not encoder.layout.distilled:
        embeddings |= _negative_embeddings(encoder, negative_prompt, rows=tokens.shape[1])
    return _as_arguments(pipeline, embeddings, count)


def _takes_text(pipeline: Any) -> bool:
    """Says whether the pipeline can encode prompts by itself. An unknown one is assumed to."""
    return family_of(pipeline) is None or PipelineEncoder(pipeline).is_complete


def _load_method(path: Path, encoder: PipelineEncoder) -> tuple[Method, Table | Rice]:
    """Returns the method that applies a stored table or plug-in, and that table or plug-in."""
    builders: dict[str, Any] = {
        Table.KIND: Table.unpack,
        Rice.KIND: Rice.unpack,
        Riidl.KIND: _refuse_riidl,
    }
    stored = container.read_file(path, builders)
    if isinstance(stored, Table):
        stored.check_encoder(encoder, path.name)
        return TABLE, stored
    check_encoder(stored, encoder, path.name)
    return RICE, stored


def _refuse_riidl(*_: object) -> NoReturn:
    raise EvenhandError(
        "RIIDL acts in the denoiser, and needs ComfyUI. Use a table or a RICE file."
    )


def _negative_embeddings(
    encoder: PipelineEncoder, prompt: str | None, rows: int
) -> dict[str, Tensor]:
    """Encodes the negative prompt with as many rows as the positive, to which RICE may have added."""
    ((tokens, options),) = encoder.encode(prompt or "")
    last_row = tokens.shape[1] - 1
    tokens = tokens[:, torch.arange(rows).clamp(max=last_row)]
    pooled = options[POOLED]
    # SDXL does this.
    if prompt is None and encoder.pipeline.config.get("force_zeros_for_empty_prompt"):
        tokens, pooled = torch.zeros_like(tokens), torch.zeros_like(pooled)
    return {"negative_prompt_embeds": tokens, "negative_pooled_prompt_embeds": pooled}


def _as_arguments(pipeline: Any, embeddings: dict[str, Tensor], count: int) -> dict[str, Tensor]:
    """Returns those embeddings that the pipeline takes, on its device, with a row for each picture."""
    parameters = inspect.signature(pipeline.__call__).parameters
    arguments = {}
    for name, tensor in embeddings.items():
        if name in parameters:
            rows = tensor.as_subclass(Tensor).expand(count, *tensor.shape[1:])
            arguments[name] = rows.to(pipeline._execution_device, pipeline.dtype, copy=True)
    return arguments
