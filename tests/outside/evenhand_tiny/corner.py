"""A reader from another package: it looks at one pixel of a sandbox portrait."""

import evenhand


class Corner:
    about = evenhand.About("corner", {"skin": ("pale", "dark")}, (), {})

    def __init__(self, limit):
        self.limit = limit

    def read(self, picture):
        pale = picture.image.resize((64, 64)).getpixel((32, 35))[0] > self.limit
        return evenhand.Reading({"skin": evenhand.believe(("pale", "dark"), (pale, not pale))})


READER = evenhand.ReaderKind(
    "corner",
    "One pixel.",
    lambda given, _: Corner(given["limit"]),
    {"limit": evenhand.Setting(999)},
)
