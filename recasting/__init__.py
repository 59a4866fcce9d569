"""Recasting, which keeps a picture and changes who is in it.

There are two ways in. `cutting.py` and `assembling.py` hand each person to an outside edit model
and take them back. `recast.py` redraws them with the user's own model. Both take a `Cut` out of the
picture, and put what was drawn back in the same three steps:

1. `comparison.py` brings it to the crop's place (`alignment.py`) and colours (`colours.py`).
2. `outlines.py` decides which of its pixels are the person.
3. `pasting.py` blends those into the full-size picture.
"""
