"""Write the stubs and the op reference from the instruction table: `python -m tools.generate`."""

from pathlib import Path

from tools import pages, stubs

ROOT = Path(__file__).parent.parent
MARKER = "<!-- `python -m tools.generate` writes the rest of this page. -->\n"


def generated() -> dict[Path, str]:
    """What each file should hold. A page keeps the introduction above its marker."""
    files = {ROOT / "vfcompile" / name: text for name, text in stubs.stubs().items()}
    for name, body in pages.pages().items():
        page = ROOT / "docs" / "ops" / name
        introduction = page.read_text(encoding="utf-8").partition(MARKER)[0]
        files[page] = f"{introduction}{MARKER}\n{body}\n"
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
