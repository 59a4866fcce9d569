"""The manual's links lead somewhere, and the messages that it quotes are real."""

import ast
import re
from pathlib import Path

from evenhand.study.toml import tomllib

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
VARIES = "…"
JAVASCRIPT_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*[\s\S]*?\*/|(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`)"""
)


def prose_of(page: Path) -> str:
    """Returns the page without its fenced code, where a # starts a comment and not a heading."""
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links_of(page: Path) -> list[tuple[Path, str]]:
    """Returns the file and the anchor of each link or image that stays inside the project."""
    links = []
    for target in re.findall(r"\]\((?!https?://)([^)]+)\)", prose_of(page)):
        name, _, anchor = target.partition("#")
        links.append(((page.parent / name).resolve() if name else page, anchor))
    return links


def anchors_of(page: Path) -> set[str]:
    """Returns the anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def python_strings(file: Path) -> list[str]:
    """Returns the file's string literals, without docstrings. An f-string is one text."""
    nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    strings = []
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            parts = [
                part.value if isinstance(part, ast.Constant) else VARIES for part in node.values
            ]
            strings.append("".join(parts))
        elif (
            isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and node not in docstrings
        ):
            strings.append(node.value)
    return strings


def javascript_strings(file: Path) -> list[str]:
    matches = JAVASCRIPT_COMMENT_OR_STRING.finditer(file.read_text(encoding="utf-8"))
    return [match["string"].replace("\\", "") for match in matches if match["string"]]


def shipped_strings() -> list[str]:
    """Returns the string literals of every module and editor script that a user installs."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    strings = []
    for package in project["tool"]["setuptools"]["packages"]:
        for file in ROOT.joinpath(*package.split(".")[1:]).glob("*.py"):
            strings += python_strings(file)
    for file in (ROOT / "web").glob("*.js"):
        strings += javascript_strings(file)
    return strings


def quoted_messages() -> list[str]:
    """Returns the quotations in the first column of each table whose heading is "Message"."""
    page = prose_of(ROOT / "docs" / "troubleshooting.md")
    messages = []
    for rows in re.findall(r"^\| Message \|.*\n.*\n((?:\|.*\n)+)", page, re.MULTILINE):
        for row in rows.splitlines():
            quotations = re.findall(r'"([^"]+)"', row.split("|")[1])
            assert quotations, f"This row quotes no message: {row}"
            messages += quotations
    return messages


def test_each_quoted_message_is_in_the_source():
    strings, messages = shipped_strings(), quoted_messages()
    assert messages
    missing = []
    for message in messages:
        fixed_parts_in_order = re.compile(".*".join(map(re.escape, message.split(VARIES))))
        if not any(map(fixed_parts_in_order.search, strings)):
            missing.append(message)
    assert missing == []


def test_each_link_and_picture_leads_to_a_file():
    broken = []
    for page in PAGES:
        broken += [f"{page.name}: {file}" for file, _ in links_of(page) if not file.exists()]
    assert broken == []


def test_each_anchor_leads_to_a_heading():
    broken = []
    for page in PAGES:
        for file, anchor in links_of(page):
            if anchor and not (file in PAGES and anchor in anchors_of(file)):
                broken.append(f"{page.name}: {file.name}#{anchor}")
    assert broken == []


def test_each_page_can_be_reached_from_the_readme():
    reached, waiting = set(), [README]
    while waiting:
        page = waiting.pop()
        if page in PAGES and page not in reached:
            reached.add(page)
            waiting += [file for file, _ in links_of(page)]
    assert set(PAGES) - reached == set()


def test_no_page_is_empty():
    assert [page.name for page in (ROOT / "docs").rglob("*.md") if not page.read_text()] == []
