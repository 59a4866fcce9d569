"""A method from another package: it writes the role in, and goes further the same way."""

import torch

import evenhand


def apply(task):
    ((plain, options),) = task.encoder.encode(task.prompt)
    typed = [
        task.prompt.replace("a ", f"a {' '.join(role.attributes)} ") for role in task.cast.roles
    ]
    written = torch.cat([task.encoder.encode(text)[0][0] for text in typed])
    return [[plain + task.settings["gain"] * (written - plain), options]]


METHOD = evenhand.Method("twice", "Words, exaggerated.", apply, {"gain": evenhand.Setting(1.2)})
