"""Writes each node's help page, and docs/nodes.md, from the tooltips: `python -m tools.help`."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from evenhand import NODE_CLASS_MAPPINGS, NODE_DISPLAY_NAME_MAPPINGS

from .definitions import Definition, definitions, inputs_of

ROOT = Path(__file__).resolve().parent.parent

_REFERENCE_HEAD = """# Nodes

Every node, by its place in the Add Node menu. Of a list of choices, the first is the default.
An input marked "folded" appears when you press **more settings** on the node.
`python -m tools.help` writes this page from the nodes' tooltips.
"""

_MIX_SYNTAX = """## Typing a mix

Write one axis a line: its name, a colon, and its attributes.

- `gender: female, male` gives equal shares.
- `age: young 25%, elderly 75%` gives your own. They add up to 100.
- `aid (after): in a wheelchair 10%` follows the person, and leaves the rest to the model.
- `beard (if male): bearded, none` is dealt only among men. `none` writes nothing.
- `[patient]` on its own line starts the lines for that person of the prompt."""


def pages() -> dict[Path, str]:
    """Returns the text of every page, by its path."""
    texts = {}
    sections_by_category = defaultdict(list)
    known = definitions()
    for node_id, node in NODE_CLASS_MAPPINGS.items():
        name = NODE_DISPLAY_NAME_MAPPINGS[node_id].removesuffix(" (Evenhand)")
        texts[ROOT / "web" / "docs" / f"{node_id}.md"] = _help_page(name, node, known[node_id])
        sections_by_category[node.CATEGORY].append(_reference_section(name, node, known[node_id]))
    reference = [_REFERENCE_HEAD]
    for category, sections in sections_by_category.items():
        reference += [f"## {category}\n", *sections]
    texts[ROOT / "docs" / "nodes.md"] = "\n".join(reference)
    return texts


def _help_page(name: str, node: Any, definition: Definition) -> str:
    """The page has lists, since the editor's help panel is too narrow for a table."""
    inputs = inputs_of(definition)
    lines = [f"# {name}", "", node.DESCRIPTION, ""]
    if "mix" in inputs:
        lines += [_MIX_SYNTAX, ""]
    lines += ["## Inputs", ""]
    lines += [
        f"- **{input_name}**: {options['tooltip']}" for input_name, (_, options) in inputs.items()
    ]
    lines += ["", "## Outputs", ""]
    lines += [
        f"- **{output_name}**: {tooltip}" for output_name, tooltip in _outputs_of(node).items()
    ]
    return "\n".join(lines) + "\n"


def _reference_section(name: str, node: Any, definition: Definition) -> str:
    optional = definition["input"].get("optional", {})
    lines = [f"### {name} (`{definition['name']}`)", "", node.DESCRIPTION, ""]
    lines += ["| Input | Takes, or default | Meaning |", "|---|---|---|"]
    for input_name, (kind, options) in inputs_of(definition).items():
        label = f"`{input_name}`"
        if options.get("advanced"):
            label += " (folded)"
        elif input_name in optional:
            label += " (optional)"
        lines.append(f"| {label} | {_what_it_takes(kind, options)} | {options['tooltip']} |")
    lines += ["", "| Output | Meaning |", "|---|---|"]
    lines += [
        f"| `{output_name}` | {tooltip} |" for output_name, tooltip in _outputs_of(node).items()
    ]
    return "\n".join(lines) + "\n"


def _outputs_of(node: Any) -> dict[str, str]:
    return dict(zip(node.RETURN_NAMES, node.OUTPUT_TOOLTIPS, strict=True))


def _what_it_takes(kind: Any, options: dict[str, Any]) -> str:
    if kind == []:  # a loader's list is empty until ComfyUI has files for it
        return "a file"
    if choices := kind if isinstance(kind, list) else options.get("options"):
        return ", ".join(f"`{choice}`" for choice in choices)
    if "default" not in options:
        return kind.removeprefix("EVENHAND_").lower()
    if options.get("multiline") or options["default"] == "":
        return "text"
    return f"`{options['default']}`"


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page)
