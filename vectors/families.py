"""One record for each model family, with all that the methods and the backends know of it."""

from dataclasses import dataclass, field

Widths = dict[str, int]
"""The widths of some text encoders, by ComfyUI's keys: "l" is CLIP-L, "g" is CLIP-G, and so on."""

T5 = "t5xxl"


@dataclass(frozen=True)
class BlockList:
    """One of a DiT's lists of blocks, each of which is a site for RIIDL."""

    attribute: str
    """The network's attribute that holds the list."""
    site_prefix: str
    """The sites are named `<site_prefix>.<index>`."""
    argument: int | str
    """The position or name of the block's argument that holds the image's states."""
    text_argument: int | str
    """The same for the text's states. If it is the same argument, they precede the image's."""


@dataclass(frozen=True)
class Family:
    """Models that share their text encoders and the layout of their conditioning."""

    name: str
    """Files store this name, so it never changes."""
    encoder_class: str
    """The exact name of ComfyUI's encoder class. Its subclasses belong to other families."""
    title: str = ""
    """What messages call the family, if not by its name."""
    token_width: int = 0
    pooled_widths: Widths = field(default_factory=dict)
    """The CLIP models whose pooled vectors the denoiser reads, in the order in which they are joined."""
    token_layout: tuple[Widths, ...] | None = ()
    """The token tensor from top to bottom, as groups of encoders that lie side by side.

    It is empty for a single encoder of any width, and None if the rows cannot be told apart.
    """
    muted_rows: int = 0
    """How many rows of zeros stand for muted tokens. 0 means as many as the prompt had."""
    network_class: str = ""
    """The name of ComfyUI's class for the denoiser, if RIIDL supports it."""
    block_lists: tuple[BlockList, ...] = ()
    """Where RIIDL acts. A UNet has none, and is steered at its middle."""
    pipelines: tuple[str, ...] = ()
    """The names of the family's pipeline classes in diffusers."""
    pipeline_t5_rows: int = 0
    """How many tokens those pipelines pad T5's prompt to."""
    distilled: bool = False
    """Whether those pipelines run without a negative prompt."""

    def stored_name(self, loaded_clips: list[str]) -> str:
        """Returns the name for files. Where a CLIP model is optional, it is like 'SD3 (CLIP-L)'."""
        if len(self.pooled_widths) < 2:
            return self.name
        clips = " + ".join(f"CLIP-{key.upper()}" for key in loaded_clips)
        return f"{self.name} ({clips or 'T5 alone'})"


def _without_pooled(encoder_class: str, title: str, rows_known: bool = True) -> Family:
    """Returns a family that has a single text encoder and no pooled vector."""
    return Family(encoder_class, encoder_class, title, token_layout=() if rows_known else None)


_CLIP_L = {"l": 768}
_CLIP_G = {"g": 1280}
_BOTH_CLIPS = _CLIP_L | _CLIP_G
_T5_XXL = {T5: 4096}

FAMILIES = (
    Family(
        name="FLUX.1",
        encoder_class="FluxClipModel",
        token_width=4096,
        pooled_widths=_CLIP_L,
        token_layout=(_T5_XXL,),
        muted_rows=512,
        network_class="Flux",
        block_lists=(
            BlockList("double_blocks", site_prefix="double", argument="img", text_argument="txt"),
            BlockList("single_blocks", site_prefix="single", argument=0, text_argument=0),
        ),
        pipelines=("FluxPipeline",),
        pipeline_t5_rows=512,
        distilled=True,
    ),
    Family(
        name="SD3",
        encoder_class="SD3ClipModel",
        token_width=4096,
        pooled_widths=_BOTH_CLIPS,
        token_layout=(_BOTH_CLIPS, _T5_XXL),
        network_class="OpenAISignatureMMDITWrapper",
        block_lists=(BlockList("joint_blocks", site_prefix="joint", argument=1, text_argument=0),),
        pipelines=("StableDiffusion3Pipeline",),
        pipeline_t5_rows=256,
    ),
    Family(
        name="SDXL",
        encoder_class="SDXLClipModel",
        token_width=2048,
        pooled_widths=_CLIP_G,
        token_layout=(_BOTH_CLIPS,),
        network_class="UNetModel",
        pipelines=("StableDiffusionXLPipeline",),
    ),
    Family(
        name="SDXL refiner",
        encoder_class="SDXLRefinerClipModel",
        token_width=1280,
        pooled_widths=_CLIP_G,
        token_layout=(_CLIP_G,),
    ),
    Family(
        name="SD1.x",
        encoder_class="SD1ClipModel",
        token_width=768,
        token_layout=(_CLIP_L,),
        network_class="UNetModel",
    ),
    Family(
        name="SD2",
        encoder_class="SD2ClipModel",
        token_width=1024,
        token_layout=({"h": 1024},),
        network_class="UNetModel",
    ),
    Family(
        name="HiDream-I1",
        encoder_class="HiDreamTEModel",
        token_width=4096,
        pooled_widths=_BOTH_CLIPS,
        token_layout=None,
    ),
    _without_pooled("SAT5Model", "the scenes model's T5"),
    _without_pooled("PixArtTEModel", "Chroma or PixArt"),
    _without_pooled("ZImageTEModel", "Z-Image"),
    _without_pooled("QwenImageTEModel", "Qwen-Image"),
    _without_pooled("Flux2TEModel", "FLUX.2"),
    # This encoder gives token ids.
    _without_pooled("HiDreamO1TE", "HiDream-O1", rows_known=False),
    # This encoder cuts its chat template off at both ends.
    _without_pooled("LongCatImageTEModel", "LongCatImage", rows_known=False),
)


def family_named(name: str) -> Family:
    """Returns the family with this stored name or encoder class.

    An unknown family is assumed to have a single text encoder and no pooled vector.
    """
    name = name.partition(" (")[0]
    for family in FAMILIES:
        if name in (family.name, family.encoder_class):
            return family
    return _without_pooled(name, title=name.removesuffix("TEModel"))
