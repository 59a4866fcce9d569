"""A method from another package: it moves the tokens toward those of the written prompt."""

import torch

import evenhand


def apply(task):
    ((plain, options),) = task.encoder.encode(task.prompt)
    typed = [
        task.prompt.replace("a ", f"a {' '.join(role.attributes)} ") for role in task.cast.roles
    ]
    written = torch.cat([task.encoder.encode(text)[0][0] for text in typed])
    return [[plain + task.settings["gain"] * (written - plain), options]]


METHOD = evenhand.Method("twice", "Words, by degrees.", apply, {"gain": evenhand.Setting(0.0)})
