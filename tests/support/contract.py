"""What released workflows and programs rely on."""

import argparse
import ast
import importlib
import inspect
from enum import EnumMeta

from evenhand import NODE_CLASS_MAPPINGS
from evenhand.tools.definitions import definitions, inputs_of, is_widget


def node_contract():
    contract = {}
    for key, definition in definitions().items():
        if key in NODE_CLASS_MAPPINGS:
            inputs = inputs_of(definition)
            widgets = {name: spec for name, spec in inputs.items() if is_widget(spec[0])}
            contract[key] = {
                "required": list(definition["input"]["required"]),
                "links": [
                    f"{name}: {spec[0]}" for name, spec in inputs.items() if name not in widgets
                ],
                "widgets": [
                    f"{name}: {'choice' if isinstance(kind, list) else kind}"
                    + " + control" * ("control_after_generate" in options)
                    for name, (kind, options) in widgets.items()
                ],
                "choices": [
                    f"{name}: {c}"
                    for name, (kind, _) in widgets.items()
                    if isinstance(kind, list)
                    for c in kind
                ],
                "outputs": [
                    f"{n}: {t}"
                    for n, t in zip(definition["output_name"], definition["output"], strict=True)
                ],
            }
    return contract


def flags_of(command):
    parser = argparse.ArgumentParser()
    importlib.import_module(f"evenhand.cli.{command}").add_arguments(parser)
    return sorted(parser._option_string_actions)


def _parameters(thing):
    """Each as `name`, with `=` if it has a default, and with `*` before it if it is keyword-only."""
    marks = {"VAR_POSITIONAL": "...", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "*"}
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        marks.get(p.kind.name, "") + p.name + "=" * (p.default is not p.empty) for p in parameters
    ]


def signature_of(thing):
    """None for a plain value."""
    ours = str(getattr(thing, "__module__", "")).startswith("evenhand")
    return (
        _parameters(thing) if ours and callable(thing) and not isinstance(thing, EnumMeta) else None
    )


def members_of(owner):
    names = (n for c in owner.__mro__ if c.__module__.startswith("evenhand") for n in vars(c))
    return {name: signature_of(getattr(owner, name)) for name in names if name[0] != "_"}


def python_contract(root):
    """Every public name that a module under `root` defines. It made tests/contract/python.json."""
    record = {}
    for path in sorted(root.rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if parts[0] in ("tests", "tools", "benchmarks", "__main__"):
            continue
        name = ".".join(("evenhand", *parts)).removesuffix(".__init__")
        module, defined = importlib.import_module(name), []
        for statement in ast.parse(path.read_text()).body:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                defined.append(statement.name)
            elif isinstance(statement, ast.Assign | ast.AnnAssign):
                stored = (n for n in ast.walk(statement) if isinstance(n, ast.Name))
                defined += [n.id for n in stored if isinstance(n.ctx, ast.Store)]
        for public in (n for n in defined if n[0] != "_" and hasattr(module, n)):
            thing = getattr(module, public)
            record[f"{name}:{public}"] = signature_of(thing)
            if isinstance(thing, type):
                record |= {f"{name}:{public}.{n}": s for n, s in members_of(thing).items()}
    return record


def call_faults(then, now):
    """Why a call that fitted the parameters `then` might not fit `now`."""
    plain = {name.strip("*="): name for name in now}
    by_place = [name.rstrip("=") for name in now if name[0] not in "*."]
    takes_any = any(name.startswith("**") for name in now)
    if takes_any and any(name.startswith("...") for name in now):
        then = then[: len(by_place)]
    for place, name in enumerate(then):
        if name.startswith(("**", "...")):
            if not any(other.startswith(name[:2]) for other in now):
                yield f"lost {name}"
        elif name[0] != "*" and by_place[place : place + 1] != [name.rstrip("=")]:
            yield f"moved or lost {name}"
        elif name.strip("*=") not in plain:
            yield from [f"lost {name}"] * (not takes_any)
        elif name.endswith("=") and not plain[name.strip("*=")].endswith("="):
            yield f"{name} lost its default"
    known = {name.strip("*=") for name in then}
    for bare, name in plain.items():
        if bare not in known and not name.endswith("=") and not name.startswith(("**", "...")):
            yield f"needs {name}"
