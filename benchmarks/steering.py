"""What steering costs inside ComfyUI. Run it with ComfyUI's Python, and name some parts if you like."""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from unittest.mock import patch

import torch

if TYPE_CHECKING:
    from .timing import CallNode, best_seconds, start_host
else:
    from timing import CallNode, best_seconds, start_host

SANDBOX = "evenhand_sandbox.safetensors"
LATENT = {"samples": torch.zeros(8, 16, 8, 8)}
SCENES = "evenhand_scenes.safetensors"
SCENES_LATENT = {"samples": torch.zeros(8, 16, 16, 32)}
_COST_REPEATS = 3


def count_calls(module: torch.nn.Module, work: Callable[[], object]) -> int:
    """Returns how often the module runs during the work."""
    calls: list[None] = []
    with module.register_forward_pre_hook(lambda *_: calls.append(None)):
        work()
    return len(calls)


class CpuSeconds(NamedTuple):
    whole: float
    outside: float
    """What was not spent inside the blocks."""


def cpu_seconds(blocks: Sequence[torch.nn.Module], work: Callable[[], object]) -> CpuSeconds:
    """Times the work. Steering gives the blocks no more to do, and their noise would hide its cost."""
    inside = 0.0

    def timed(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        nonlocal inside
        start = time.process_time()
        result = forward(*args, **kwargs)
        inside += time.process_time() - start
        return result

    with ExitStack() as undo:
        for block in blocks:
            undo.enter_context(patch.object(block, "forward", partial(timed, block.forward)))
        start = time.process_time()
        work()
        whole = time.process_time() - start
    return CpuSeconds(whole, whole - inside)


def table_speed(call: CallNode) -> None:
    """Compares Build Table with encoding its prompts one by one."""
    clip = call("CLIPLoader", clip_name=SANDBOX, type="sd3")
    recipe = call("EvenhandBuildTable", clip=clip).recipe
    prompts = [prompt for group in [(), *recipe.groups()] for prompt in recipe.prompts(group)]
    fits = sys.modules["evenhand.vectors.methods.record"]._fits

    def build_afresh() -> None:
        fits.held.clear()
        call("EvenhandBuildTable", clip=clip)

    stock, ours = best_seconds(
        lambda: [call("CLIPTextEncode", clip=clip, text=prompt) for prompt in prompts],
        build_afresh,
        repeats=2,
    )
    print(
        f"{len(prompts)} stock encodes of CLIP-L alone / Build Table: {stock / ours:.1f}x ({ours:.2f} s)"
    )
    call("KitMake", name="t5")
    flux = call("KitThinClipLoader", type="flux", files="evenhand_sandbox t5")
    t5 = flux.cond_stage_model.t5xxl
    built = count_calls(t5, lambda: call("EvenhandBuildTable", clip=flux))
    encoded = count_calls(t5, lambda: call("CLIPTextEncode", clip=flux, text="a nurse"))
    print(f"T5 passes: {built} for Build Table, {encoded} for one stock encode")


def cast_cost(call: CallNode) -> None:
    """Compares Cast and Apply Cast with sampling, and a late run with the first."""
    model = call("UNETLoader", unet_name=SANDBOX)
    clip = call("CLIPLoader", clip_name=SANDBOX, type="sd3")
    table = call("EvenhandBuildTable", clip=clip)
    plain = call("CLIPTextEncode", clip=clip, text="a nurse")

    def steer(run: int = 0) -> Any:
        cast = call("EvenhandCast", latent=LATENT, run=run)
        return call("EvenhandApplyCast", conditioning=plain, table=table, cast=cast)

    def sample(positive: Any) -> Any:
        settings = {"steps": 12, "cfg": 1.0, "negative": plain, "latent_image": LATENT}
        return call("KSampler", model=model, positive=positive, **settings)

    steering, sampling = best_seconds(steer, lambda: sample(plain), repeats=9)
    print(f"Cast + Apply Cast / sampling 8 sandbox images: {steering / sampling:.2%}")
    first, late = best_seconds(steer, lambda: steer(10**9), repeats=200)
    print(f"Run one billion / run 0: {late / first:.2f}")
    denoiser = model.model.diffusion_model
    unsteered = count_calls(denoiser, lambda: sample(plain))
    steered = count_calls(denoiser, lambda: sample(steer()))
    print(f"Denoiser passes: {unsteered} unsteered, {steered} steered")


def dual_space_cost(call: CallNode) -> None:
    """Measures what Dual Space, in one pass, adds to sampling 8 pictures of the scenes model."""
    call("EvenhandInstallModel", model="scenes")
    model = call("UNETLoader", unet_name=SCENES)
    clip = call("CLIPLoader", clip_name=SCENES, type="stable_audio")
    recipe = {"attributes": "skin: pale, dark", "concepts": "doctor", "templates": "a {concept}"}
    plugins = {
        "rice": call("EvenhandFitRice", clip=clip, **recipe),
        "riidl": call("EvenhandTrainRiidl", model=model, clip=clip, steps=12, **recipe),
    }
    plain = call("CLIPTextEncode", clip=clip, text="a nurse")
    node = sys.modules["evenhand"].NODE_CLASS_MAPPINGS["EvenhandDualSpace"]()
    settings = {name: setting.default for name, setting in _dual_settings().items()}

    def sample(steered: bool) -> Any:
        positive, sampled_model = plain, model
        if steered:
            cast = call("EvenhandCast", latent=SCENES_LATENT, mix=recipe["attributes"])
            positive, sampled_model = node.apply(
                model=model, clip=clip, cast=cast, prompt="a nurse", **plugins, **settings
            )
        sampling = {"negative": plain, "latent_image": SCENES_LATENT, "steps": 12, "cfg": 2.0}
        return call("KSampler", model=sampled_model, positive=positive, **sampling)

    network = model.model.diffusion_model
    blocks = [network.txt_in, *network.double_blocks, *network.single_blocks, network.final_layer]
    runs = [
        [cpu_seconds(blocks, partial(sample, steered)) for steered in (False, True)]
        for _ in range(_COST_REPEATS)
    ]
    whole = min(base.whole for base, _ in runs)
    added = min(dual.outside for _, dual in runs) - min(base.outside for base, _ in runs)
    print(f"One-pass Dual Space, the node included, adds {added / whole:.2%} to {whole:.1f} s")


def _dual_settings() -> dict[str, Any]:
    return dict(sys.modules["evenhand.vectors.methods"].METHODS["dual"].settings)


def main() -> None:
    benchmarks = {run.__name__: run for run in (table_speed, cast_cost, dual_space_cost)}
    names = sys.argv[1:] or list(benchmarks)
    with tempfile.TemporaryDirectory() as base, torch.inference_mode():
        call = start_host(Path(base))
        for name in names:
            benchmarks[name](call)


if __name__ == "__main__":
    main()
