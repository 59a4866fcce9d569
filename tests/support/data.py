"""Real pictures. Those in ../shared/data are not part of the project."""

import pytest
import skimage.data
from PIL import Image

from . import ROOT


def astronaut():
    """A public-domain NASA portrait that comes with scikit-image."""
    return Image.fromarray(skimage.data.astronaut())


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the reference data ../shared/data/{name} is absent")
    return path
