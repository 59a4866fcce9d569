"""Draws the templates' cards and the README's pictures: `python -m tools.thumbnails`."""

import torch
from PIL import Image, ImageDraw, ImageFont

from evenhand.eval.pictures import to_image
from evenhand.recasting.recast import RecastSettings
from evenhand.sandbox.portraits.world import MIX
from evenhand.sandbox.scenes.jobs import Jobs
from evenhand.sandbox.scenes.model import Scenes
from evenhand.sandbox.scenes.story import GROUPS, SEED

from .examples import FOLDER

_START, _JOB, _MODEL, _PAPER = "#8a5a00", "#1d6f7d", "#34405c", "#5c3a66"
_CLEANEST_SEEDS = (1, 2)  # of five that were tried, for each group
_CARDS = {
    "01": ("Start here", "Install the sample model", _START),
    "02": ("Your mix", "on any CPU", _JOB),
    "03": ("Recast", "a group, on any CPU", _JOB),
    "04": ("Check", "the pictures, on any CPU", _JOB),
    "05": ("Recast", "your own picture", _MODEL),
    "06": ("One click", "try it on any CPU", _JOB),
    "07": ("Cut and paste", "recast with an edit model", _JOB),
    "08": ("Fill a set", "until it holds the mix", _JOB),
    "11": ("Paper: tables", "Embedding Arithmetic", _PAPER),
    "12": ("Paper: RICE", "Dual-space control", _PAPER),
    "13": ("Paper: blends", "and a strength dial", _PAPER),
}


def card(title: str, line: str, colour: str, picture: Image.Image | None) -> Image.Image:
    """Only a template that runs the scenes model shows that model's picture."""
    image = Image.new("RGB", (400, 400), colour)
    pen, middle = ImageDraw.Draw(image), 110 if picture else 200
    pen.text((200, middle), title, "white", ImageFont.load_default(58), "ms", stroke_width=1)
    pen.text((200, middle + 48), line, "white", ImageFont.load_default(30), "ms")
    if picture:
        image.paste(picture.resize((400, 200), Image.Resampling.LANCZOS), (0, 200))
    return image


def recast_row(scenes: Scenes, group: int, seed: int) -> torch.Tensor:
    """Returns one group's draft, followed by its three versions."""
    jobs = Jobs(scenes, GROUPS[::2], 1, seed)
    drafts = jobs.sampled(False)
    versions = jobs.recast(drafts, RecastSettings(MIX, versions=3, seed=seed)).pixels
    return torch.cat([drafts.pixels[group, None], versions.unflatten(0, (2, 3))[group]])


def main() -> None:
    scenes = Scenes()
    rows = torch.stack([recast_row(scenes, *pair) for pair in enumerate(_CLEANEST_SEEDS)])
    spaced = torch.nn.functional.pad(rows, (0, 0, 2, 2, 2, 2), value=1)
    to_image(spaced.permute(0, 2, 1, 3, 4).flatten(2, 3).flatten(0, 1)).save(
        FOLDER.parent / "docs/images/recast.png"
    )
    one = Jobs(scenes, ["a photo of a nurse in a park"], 4, SEED).sampled(True).pixels
    pictures = {"02": one[3], "03": rows[0, 1], "04": one[1], "06": one[2], "07": rows[1, 1]}
    pictures["08"] = one[0]
    for path in FOLDER.glob("*.json"):
        picture = to_image(pictures[key]) if (key := path.name[:2]) in pictures else None
        card(*_CARDS[key], picture).save(path.with_suffix(".jpg"), quality=88)


if __name__ == "__main__":
    with torch.no_grad():
        main()
