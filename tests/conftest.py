"""Fixtures and settings shared by all tests."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", max_examples=30, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=2000, derandomize=False)
settings.load_profile("quick")  # for a longer search: pytest --hypothesis-profile=thorough


def folder_named_by(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    folder = Path(os.environ[variable])
    assert folder.is_dir(), f"{variable} names {folder}, which is no folder"
    return folder


@pytest.fixture(scope="session")
def data_dir():
    """The vendor's boundary values and others' cycle measurements, which are not ours to ship."""
    return folder_named_by("VFCOMPILE_DATA")


@pytest.fixture(scope="session")
def devkit_dir():
    """A checkout of the vendor's asc-devkit repository."""
    return folder_named_by("VFCOMPILE_DEVKIT")


@pytest.fixture(scope="session", params=["native", "interpreter"])
def engine(request):
    """Repeats a test for each engine's name."""
    return request.param


@pytest.fixture(scope="session")
def run(engine):
    """Repeats a test for each engine: `run(kernel, *args)` calls a kernel or a graph on it."""

    def call(kernel, /, *args, **kwargs):
        return (kernel if engine == "native" else kernel.interpret)(*args, **kwargs)

    return call
