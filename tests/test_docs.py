"""The manual's Python blocks run, the tutorial's output is real, and its links lead somewhere."""

import doctest
import re
import runpy
import textwrap
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def python_of(page):
    """The page's Python blocks as one program, each on the lines that it has in the page."""
    text, program = page.read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        if block[1] == "python":
            program += "\n" * (text.count("\n", 0, block.start(2)) - program.count("\n")) + textwrap.dedent(block[2])
    return program


@pytest.mark.parametrize("page", list(filter(python_of, PAGES)), ids=page_name)
def test_python_blocks_run(page, tmp_path, monkeypatch):
    script = tmp_path / f"{page.stem}_page.py"
    script.write_text(python_of(page), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")


def test_the_tutorial_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    """Each block runs as a notebook's cell does, with its lines numbered from 1. `...` stands for any text."""
    monkeypatch.chdir(tmp_path)
    text, names = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8"), {"__name__": "tutorial"}
    for number, section in enumerate(re.split(r"(?=```python)", text)[1:], start=1):
        blocks = dict(BLOCK.findall(section))
        (cell := Path(f"cell{number}.py")).write_text(blocks["python"], encoding="utf-8")
        exec(compile(blocks["python"], cell, "exec"), names)
        printed, flags = capsys.readouterr().out, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(blocks.get("output", ""), printed, flags), printed


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


@cache
def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []
