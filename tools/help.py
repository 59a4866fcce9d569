"""Writes each node's help page, and docs/nodes.md, from its own tooltips: `python -m tools.help`."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from evenhand import NODE_CLASS_MAPPINGS, NODE_DISPLAY_NAME_MAPPINGS

from .definitions import definitions, inputs_of

ROOT = Path(__file__).parent.parent
_MIX_SYNTAX = """## Typing a mix

Write one axis a line: its name, a colon, and its attributes.

- `gender: female, male` gives equal shares.
- `age: young 25%, elderly 75%` gives your own. They add up to 100.
- `aid (after): in a wheelchair 10%` follows the person, and leaves the rest to the model.
- `beard (if male): bearded, none` is dealt only among men. `none` writes nothing.
- `[patient]` on its own line starts the lines for that person of the prompt."""


def _default(kind: Any, options: dict[str, Any]) -> str:
    if isinstance(kind, list):
        return ", ".join(f"`{choice}`" for choice in kind) or "a file"
    if "default" not in options:
        return kind.removeprefix("EVENHAND_").lower()
    shown = str(options["default"])
    return "text" if options.get("multiline") or not shown else f"`{shown}`"


def _body(key: str, definition: dict[str, Any]) -> str:
    node, optional = NODE_CLASS_MAPPINGS[key], definition["input"].get("optional", {})
    lines = [node.DESCRIPTION, "", "| Input | Takes, or default | Meaning |", "|---|---|---|"]
    for name, (kind, options) in inputs_of(definition).items():
        lines.append(
            f"| `{name}`{' (optional)' * (name in optional)} | "
            f"{_default(kind, options)} | {options['tooltip']} |"
        )
    lines += ["", "| Output | Meaning |", "|---|---|"]
    lines += [
        f"| `{n}` | {tip} |" for n, tip in zip(node.RETURN_NAMES, node.OUTPUT_TOOLTIPS, strict=True)
    ]
    return "\n".join(lines) + "\n"


def _help_page(key: str, definition: dict[str, Any]) -> str:
    """In lists, since the editor's help panel is too narrow for a table."""
    node, inputs = NODE_CLASS_MAPPINGS[key], inputs_of(definition)
    lines = [node.DESCRIPTION, ""]
    if "mix" in inputs:
        lines += [_MIX_SYNTAX, ""]
    lines += ["## Inputs", ""]
    lines += [f"- **{name}**: {options['tooltip']}" for name, (_, options) in inputs.items()]
    lines += ["", "## Outputs", ""]
    outputs = zip(node.RETURN_NAMES, node.OUTPUT_TOOLTIPS, strict=True)
    return "\n".join([*lines, *(f"- **{name}**: {tooltip}" for name, tooltip in outputs)]) + "\n"


def pages() -> dict[Path, str]:
    written, by_category, known = {}, defaultdict(list), definitions()
    for key, node in NODE_CLASS_MAPPINGS.items():
        name, body = (
            NODE_DISPLAY_NAME_MAPPINGS[key].removesuffix(" (Evenhand)"),
            _body(key, known[key]),
        )
        written[ROOT / "web" / "docs" / f"{key}.md"] = f"# {name}\n\n{_help_page(key, known[key])}"
        by_category[node.CATEGORY].append(f"### {name} (`{key}`)\n\n{body}")
    sections = (f"## {category}\n\n" + "\n".join(nodes) for category, nodes in by_category.items())
    head = (
        "# Nodes\n\nWritten by `python -m tools.help` from the nodes' own tooltips. The "
        "first choice is the default.\n\n"
    )
    return written | {ROOT / "docs" / "nodes.md": head + "\n".join(sections)}


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page)
