"""The library and the command work when installed away from the checkout."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = {"vfcompile": ROOT / "vfcompile", "vfruntime": ROOT / "runtime" / "vfruntime"}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    output_of(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)  # by way of an sdist
    return next(folder.glob("*.whl"))


def git_url(_):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is no git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_installed_library_and_command_work(source, tmp_path):
    site, work = tmp_path / "site", tmp_path / "work"
    offline = "--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--disable-pip-version-check"
    output_of(sys.executable, "-m", "pip", "install", *offline, "--target", site, source(tmp_path))
    (work / "runtime").mkdir(parents=True)  # a user's folder of this name must not get in the way
    shutil.copy(ROOT / "examples" / "gelu.py", work)
    away = {"cwd": work, "env": {**os.environ, "PYTHONPATH": str(site)}}

    for package in PACKAGES:
        assert (site / package / "py.typed").exists()
    assert all((site / "vfcompile" / stub).exists() for stub in ("__init__.pyi", "ops.pyi", "capi/__init__.pyi"))
    program = "import gelu, vfcompile, vfruntime; print(*vfcompile.__path__, *vfruntime.__path__); gelu.main()"
    places, report = output_of(sys.executable, "-c", program, **away).splitlines()
    assert places == f"{site / 'vfcompile'} {site / 'vfruntime'}"
    assert report.startswith("1000 of 1000 elements match")
    arguments = "run", "gelu.py:gelu", "dst=ones:2", "src=0,20", "count=2", "--expect", "dst=0,20"
    assert "2 of 2 elements match" in output_of(site / "bin" / "vfcompile", *arguments, **away)


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_dependencies_are_exactly_what_the_source_imports():
    def canonical(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    sources = [path for folder in PACKAGES.values() for path in folder.rglob("*.py*") if path.suffix != ".pyc"]
    foreign = {name for path in sources for name in imported_packages(path)} - {*sys.stdlib_module_names, *PACKAGES}
    providers = packages_distributions()
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {canonical(providers[name][0]) for name in foreign} == set(map(canonical, declared))


def test_import_loads_nothing_slow():
    loaded = output_of(sys.executable, "-c", "import sys, vfcompile; print(*sys.modules)").split()
    assert not {"ml_dtypes", "llvmlite", "tree_sitter", "tqdm", "concurrent.futures"} & set(loaded)
