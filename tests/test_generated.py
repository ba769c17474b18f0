"""The stubs and the op reference, which `python -m tools.generate` writes from the table."""

import ast
import re

import jedi
import pytest

import vfcompile as vf
from tools.describe import sections
from tools.generate import ROOT, generated
from tools.worked import examples
from vfcompile import capi, ops
from vfcompile.operation import OPERATIONS


def test_nothing_is_stale():
    stale = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `python -m tools.generate`"


def test_every_op_has_one_entry_and_an_example():
    pages = [page for page in (ROOT / "docs" / "ops").glob("*.md") if page.stem not in ("README", "c-api")]
    headings = [name for page in pages for name in re.findall(r"(?m)^## (\w+)$", page.read_text(encoding="utf-8"))]
    assert sorted(headings) == sorted(OPERATIONS)
    firsts = [overloads[0].instruction for operation in OPERATIONS.values() for overloads in sections(operation)]
    assert [entry for entry in firsts if not examples(entry)] == []


def declared_in(stub):
    body = ast.parse((ROOT / "vfcompile" / stub).read_text(encoding="utf-8")).body
    names = {node.target.id for node in body if isinstance(node, ast.AnnAssign)}
    return names | {alias.asname for node in body if isinstance(node, ast.ImportFrom) for alias in node.names}


@pytest.mark.parametrize(("module", "stub"), [(ops, "ops.pyi"), (capi, "capi/__init__.pyi")])
def test_a_stub_declares_what_its_module_exports(module, stub):
    assert {name for name in declared_in(stub) if name and name[0] != "_"} == set(module.__all__)


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    """What an editor's completion engine makes of a line that is being typed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jedi.settings, "cache_directory", str(tmp_path_factory.mktemp("jedi")))
        options = {"project": jedi.Project(ROOT), "environment": jedi.InterpreterEnvironment()}
        yield lambda line: jedi.Script(f"import vfcompile as vf\nfrom vfcompile import capi\n{line}", **options)


def test_an_editor_completes_every_name(editor):
    for prefix, module in (("vf.", vf), ("capi.", capi)):
        assert set(module.__all__) <= {completion.name for completion in editor(prefix).complete()}


def test_an_editor_shows_both_forms_and_the_rule(editor):
    shown = [[param.name for param in signature.params] for signature in editor("vf.Mul(").get_signatures()]
    assert shown == [["a", "b", "mask"], ["dst", "a", "b", "mask"]]
    assert any("`dst[i] = a[i] * b[i]`" in name.docstring() for name in editor("vf.Mul").help())
