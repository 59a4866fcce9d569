import json

from evenhand.cli import main
from evenhand.study.definition import READY, Study
from support.graphs import on_small_models
from support.scripted import Scripted


def test_the_short_table_runs_on_flux_and_stands_beside_the_paper(
    server, tmp_path, monkeypatch, capsys
):
    """The pictures are noise, so the readers are scripted: one of each gender, and a single race."""
    small = on_small_models(server, json.loads((READY / "flux.json").read_text()), "flux")
    exported = {key: server.with_defaults(node) for key, node in small.nodes.items()}
    (tmp_path / "small.json").write_text(json.dumps(exported))

    def readers(*_):
        return [
            Scripted(["female", "male"], "gender", ("female", "male"), "first"),
            Scripted(["white"] * 2, "race", ("white", "black", "asian", "indian"), "second"),
        ]

    monkeypatch.setattr(Study, "readers", readers)
    command = ["table1", "--server", server.url, "--out", str(tmp_path / "out"), "--images", "2"]
    assert main([*command, "--workflow", str(tmp_path / "small.json"), "--model", "flux"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith("This makes 4 methods x 4 prompts x 2 = 32 images.")
    # The paper's means, of four professions each.
    assert "default 1.00 (0.25) 0.00 (0.16) 0.05 (0.60)" in printed
    assert "intersection_vectors 1.00 (0.91) 0.00 (0.8" in printed
    assert len(list((tmp_path / "out").rglob("*.png"))) == 32
