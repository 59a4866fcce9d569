"""The stock part of an example workflow, for each model family."""

from dataclasses import dataclass
from typing import Any

from evenhand.casting.phrasing import PAPER_ATTRIBUTES
from evenhand.sandbox.world import MIX
from evenhand.study.graph import Link, output

from .canvas import Canvas

_HUB = "https://huggingface.co/{}/resolve/main/{}"
_SD35 = "sd3.5_large_fp8_scaled.safetensors"
_DOWNLOADS = {
    path.rpartition("/")[2]: (folder, _HUB.format(repository, path))
    for folder, repository, path in [
        ("diffusion_models", "Comfy-Org/flux1-dev", "flux1-dev.safetensors"),
        ("text_encoders", "comfyanonymous/flux_text_encoders", "clip_l.safetensors"),
        ("text_encoders", "comfyanonymous/flux_text_encoders", "t5xxl_fp16.safetensors"),
        ("vae", "Comfy-Org/Lumina_Image_2.0_Repackaged", "split_files/vae/ae.safetensors"),
        ("checkpoints", "Comfy-Org/stable-diffusion-3.5-fp8", _SD35),
        *(
            (folder, f"Comfy-Org/{repository}", f"split_files/{folder}/{file}.safetensors")
            for folder, repository, file in [
                ("diffusion_models", "z_image_turbo", "z_image_turbo_bf16"),
                ("text_encoders", "z_image_turbo", "qwen_3_4b"),
                ("diffusion_models", "Qwen-Image_ComfyUI", "qwen_image_fp8_e4m3fn"),
                ("text_encoders", "Qwen-Image_ComfyUI", "qwen_2.5_vl_7b_fp8_scaled"),
                ("vae", "Qwen-Image_ComfyUI", "qwen_image_vae"),
                ("diffusion_models", "flux2-klein", "flux-2-klein-4b"),
                ("vae", "flux2-dev", "flux2-vae"),
            ]
        ),
    ]
}


@dataclass(frozen=True)
class Family:
    name: str
    mix: str
    side: int
    sampling: dict[str, Any]
    files: tuple[str, ...] = ()
    """The denoiser, the text encoder and the VAE, where each has a loader of its own."""
    clip_type: str = "sd3"
    shift: float = 0


SANDBOX = Family("sandbox", str(MIX), 64, {"steps": 12}, ("evenhand_sandbox",) * 3)
FLUX = Family("flux", PAPER_ATTRIBUTES, 512, {"steps": 26})
SD35 = Family("sd35", PAPER_ATTRIBUTES, 1024, {"steps": 28, "cfg": 4.0, "scheduler": "sgm_uniform"})
SCENES = Family(
    "scenes", str(MIX), 256, {"steps": 12, "cfg": 2.0}, ("evenhand_scenes",) * 3, "stable_audio"
)
Z_IMAGE = Family(
    "z_image", PAPER_ATTRIBUTES, 1024, {"steps": 8, "sampler_name": "res_multistep"},
    ("z_image_turbo_bf16", "qwen_3_4b", "ae"), "lumina2", shift=3.0,
)  # fmt: skip
QWEN_IMAGE = Family(
    "qwen_image", PAPER_ATTRIBUTES, 1328, {"steps": 20, "cfg": 4.0},
    ("qwen_image_fp8_e4m3fn", "qwen_2.5_vl_7b_fp8_scaled", "qwen_image_vae"), "qwen_image", shift=3.1,
)  # fmt: skip
FLUX2 = Family(
    "flux2", PAPER_ATTRIBUTES, 1024, {"steps": 4},
    ("flux-2-klein-4b", "qwen_3_4b", "flux2-vae"), "flux2",
)  # fmt: skip


class Example(Canvas):
    """A canvas that starts with a family's loaders."""

    def __init__(self, family: Family, note: str) -> None:
        super().__init__(note, _DOWNLOADS)
        self.family = family
        self.column("Model")
        if family is SD35:
            self.model = self.add("CheckpointLoaderSimple", ckpt_name=_SD35)
            self.clip, self.vae = output(self.model, 1), output(self.model, 2)
        elif family is FLUX:
            self.model = self.add("UNETLoader", unet_name="flux1-dev.safetensors")
            encoders = {"clip_name1": "clip_l.safetensors", "clip_name2": "t5xxl_fp16.safetensors"}
            self.clip = self.add("DualCLIPLoader", **encoders)
            self.vae = self.add("VAELoader", vae_name="ae.safetensors")
        else:
            denoiser, encoder, vae = (f"{name}.safetensors" for name in family.files)
            self.model = self.add("UNETLoader", unet_name=denoiser)
            self.clip = self.add("CLIPLoader", clip_name=encoder, type=family.clip_type)
            self.vae = self.add("VAELoader", vae_name=vae)
        if family.shift:
            self.model = self.add("ModelSamplingAuraFlow", model=self.model, shift=family.shift)

    def prompts(
        self, prompt: str = "a photo portrait of a nurse", batch: int = 8, encoded: bool = True
    ) -> None:
        """Not `encoded`, the prompt is left to a node that takes text."""
        self.column("Prompt")
        self.text = self.add("PrimitiveStringMultiline", "Prompt", value=prompt)
        if encoded:
            self.positive = self.add("CLIPTextEncode", "Positive", clip=self.clip, text=self.text)
        self.negative = self.negative_for(self.positive if encoded else None)
        self.latent = self.moved(self.empty_latent(batch), 0)

    def negative_for(self, positive: Link | None) -> Link:
        if "cfg" in self.family.sampling or not positive:
            return self.add("CLIPTextEncode", "Negative", clip=self.clip)
        return self.add("ConditioningZeroOut", conditioning=positive)

    def empty_latent(self, batch: int) -> Link:
        kind = "EmptyFlux2LatentImage" if self.family is FLUX2 else "EmptySD3LatentImage"
        width = self.family.side
        height = width // 2 if self.family is SCENES else width
        return self.add(kind, width=width, height=height, batch_size=batch)

    def read(self, images: Link) -> Link:
        """Readers that need no manual download."""
        if self.family is SANDBOX:
            return self.add("EvenhandSandboxReader", images=images)
        if self.family is SCENES:
            return self.add("EvenhandScenesReader", images=images, concept="")
        return self.add("EvenhandPerceived", images=images, attributes=self.family.mix)

    def sample(self, positive: Link, title: str = "", **inputs: Any) -> Link:
        if self.family is FLUX:
            positive = self.add("FluxGuidance", conditioning=positive)
        stock = {"model": self.model, "negative": self.negative, "latent_image": self.latent}
        settings = stock | self.family.sampling | inputs
        samples = self.add("KSampler", title, positive=positive, seed=1, **settings)
        return self.add("VAEDecode", samples=samples, vae=self.vae)
