"""One record for each model family: all that the methods and the adapters know of it."""

from dataclasses import dataclass, field

Widths = dict[str, int]


@dataclass(frozen=True)
class Blocks:
    """A DiT's list of blocks, and the argument that brings them the image's states."""

    attribute: str
    site: str
    argument: int | str
    after_text: bool = False


@dataclass(frozen=True)
class Family:
    name: str
    """Stored in files, so it never changes."""
    encoder_class: str
    """ComfyUI's. By exact name, since other families subclass these to make something else."""
    title: str = ""
    token_width: int = 0
    pooled: Widths = field(default_factory=dict)
    """The CLIP models whose pooled vectors the denoiser reads, in order."""
    rows: tuple[Widths, ...] | None = ()
    """The token tensor from top to bottom: the encoders that lie side by side.

    Empty for a single encoder of any width, and None where its rows cannot be told.
    """
    muted_rows: int = 0
    """How many rows of zeros stand for muted tokens, if not as many as there were."""
    network_class: str = ""
    blocks: tuple[Blocks, ...] = ()
    """Where RIIDL acts. A UNet has none, and is steered at its middle."""
    pipelines: tuple[str, ...] = ()
    """Diffusers' classes."""
    pipeline_rows: int = 0
    """How many rows they give T5."""
    distilled: bool = False
    """Whether they run without a negative prompt."""

    def stored_name(self, clips: list[str]) -> str:
        """A family with two CLIP models can be loaded without either."""
        if len(self.pooled) < 2:
            return self.name
        return f"{self.name} ({' + '.join(f'CLIP-{key.upper()}' for key in clips) or 'T5 alone'})"


def _plain(encoder_class: str, title: str, rows: tuple[Widths, ...] | None = ()) -> Family:
    return Family(encoder_class, encoder_class, title, rows=rows)


_CLIPS, _T5 = {"l": 768, "g": 1280}, {"t5xxl": 4096}
_FLUX_BLOCKS = Blocks("double_blocks", "double", "img"), Blocks("single_blocks", "single", 0, True)

FAMILIES = (
    Family(
        "FLUX.1", "FluxClipModel", "", 4096, {"l": 768}, (_T5,), muted_rows=512,
        network_class="Flux", blocks=_FLUX_BLOCKS, pipelines=("FluxPipeline",),
        pipeline_rows=512, distilled=True,
    ),
    Family(
        "SD3", "SD3ClipModel", "", 4096, _CLIPS, (_CLIPS, _T5),
        network_class="OpenAISignatureMMDITWrapper", blocks=(Blocks("joint_blocks", "joint", 1),),
        pipelines=("StableDiffusion3Pipeline",), pipeline_rows=256,
    ),
    Family(
        "SDXL", "SDXLClipModel", "", 2048, {"g": 1280}, (_CLIPS,), network_class="UNetModel",
        pipelines=("StableDiffusionXLPipeline",),
    ),
    Family("SDXL refiner", "SDXLRefinerClipModel", "", 1280, {"g": 1280}, ({"g": 1280},)),
    Family("SD1.x", "SD1ClipModel", "", 768, {}, ({"l": 768},), network_class="UNetModel"),
    Family("SD2", "SD2ClipModel", "", 1024, {}, ({"h": 1024},), network_class="UNetModel"),
    Family("HiDream-I1", "HiDreamTEModel", "", 4096, _CLIPS, None),
    _plain("SAT5Model", "the scenes model's T5"),
    _plain("PixArtTEModel", "Chroma or PixArt"),
    _plain("ZImageTEModel", "Z-Image"),
    _plain("QwenImageTEModel", "Qwen-Image"),
    _plain("Flux2TEModel", "FLUX.2"),
    _plain("HiDreamO1TE", "HiDream-O1", None),  # it gives token ids
    _plain("LongCatImageTEModel", "LongCatImage", None),  # its template is cut off at both ends
)  # fmt: skip


def family_named(stored_name: str) -> Family:
    """An unknown one is taken for a single encoder with no pooled vector."""
    name = stored_name.partition(" (")[0]
    known = (family for family in FAMILIES if name in (family.name, family.encoder_class))
    return next(known, _plain(name, name.removesuffix("TEModel")))
