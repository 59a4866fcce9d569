"""A method from another package: it moves the encoding toward that of the written prompt."""

import torch

import evenhand


def apply(task):
    ((plain, options),) = task.encoder.encode(task.prompt)
    typed = [
        task.prompt.replace("a ", f"a {' '.join(role.attributes)} ") for role in task.cast.roles
    ]
    written, gain = [task.encoder.encode(text)[0] for text in typed], task.settings["gain"]
    tokens = plain.lerp(torch.cat([own for own, _ in written]), gain)
    pooled = torch.cat([own["pooled_output"] for _, own in written])
    return [[tokens, options | {"pooled_output": options["pooled_output"].lerp(pooled, gain)}]]


METHOD = evenhand.Method("twice", "Words, by degrees.", apply, {"gain": evenhand.Setting(0.0)})
