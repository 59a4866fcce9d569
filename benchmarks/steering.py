"""What steering costs inside ComfyUI. Run it with ComfyUI's Python."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

if TYPE_CHECKING:
    from .timing import best_seconds, start_host
else:
    from timing import best_seconds, start_host

SANDBOX = "evenhand_sandbox.safetensors"
Call = Callable[..., Any]


def count_calls(module: torch.nn.Module, work: Callable[[], object]) -> int:
    calls: list[None] = []
    with module.register_forward_pre_hook(lambda *_: calls.append(None)):
        work()
    return len(calls)


def table_speed(call: Call) -> None:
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


def cast_cost(call: Call) -> None:
    model = call("UNETLoader", unet_name=SANDBOX)
    clip = call("CLIPLoader", clip_name=SANDBOX, type="sd3")
    table, plain = (
        call("EvenhandBuildTable", clip=clip),
        call("CLIPTextEncode", clip=clip, text="a nurse"),
    )
    latent = {"samples": torch.zeros(8, 16, 8, 8)}

    def steer(run: int = 0) -> Any:
        cast = call("EvenhandCast", latent=latent, run=run)
        return call("EvenhandApplyCast", conditioning=plain, table=table, cast=cast)

    def sample(positive: Any) -> Any:
        settings = {"steps": 12, "cfg": 1.0, "negative": plain, "latent_image": latent}
        return call("KSampler", model=model, positive=positive, **settings)

    first, sampling = best_seconds(steer, lambda: sample(plain), repeats=9)
    print(f"Cast + Apply Cast / sampling 8 sandbox images: {first / sampling:.2%}")
    first, late = best_seconds(steer, lambda: steer(10**9), repeats=200)
    print(f"Run one billion / run 0: {late / first:.2f}")
    denoiser = model.model.diffusion_model
    passes = (
        count_calls(denoiser, lambda: sample(plain)),
        count_calls(denoiser, lambda: sample(steer())),
    )
    print(f"Denoiser passes: {passes[0]} unsteered, {passes[1]} steered")


def dual_space_cost(call: Call) -> None:
    links = {
        "model": call("UNETLoader", unet_name=SANDBOX),
        "clip": call("CLIPLoader", clip_name=SANDBOX, type="sd3"),
    }
    recipe = {"attributes": "gender: female, male", "concepts": "cook", "templates": "a {concept}"}
    rice = call("EvenhandFitRice", clip=links["clip"], **recipe)
    riidl = call("EvenhandTrainRiidl", size=64, steps=12, **links, **recipe)
    plain, latent = (
        call("CLIPTextEncode", clip=links["clip"], text="a nurse"),
        {"samples": torch.zeros(8, 16, 8, 8)},
    )
    node = sys.modules["evenhand"].NODE_CLASS_MAPPINGS["EvenhandDualSpace"]()

    def sample(cfg: float, steered: bool) -> Any:
        positive, model = plain, links["model"]
        if steered:
            cast = call("EvenhandCast", latent=latent, mix=recipe["attributes"])
            positive, model = node.apply(
                *links.values(), rice, riidl, cast, "a nurse", 1, "", 0.95, "one", 0, 1
            )
        return call(
            "KSampler",
            model=model,
            positive=positive,
            negative=plain,
            latent_image=latent,
            steps=12,
            cfg=cfg,
        )

    for cfg in (1.0, 3.0):
        base, dual = best_seconds(
            partial(sample, cfg, False), partial(sample, cfg, True), repeats=12
        )
        print(
            f"One-pass Dual Space, the node included, adds {dual / base - 1:.1%} to sampling at cfg {cfg}"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as base, torch.inference_mode():
        call = start_host(Path(base))
        for benchmark in (table_speed, cast_cost, dual_space_cost):
            benchmark(call)


if __name__ == "__main__":
    main()
