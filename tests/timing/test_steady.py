"""Skipping settled iterations, against stepping through all of them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.timing.programs import ADDS, EXP, LOAD, STORE, loop, op, random_programs, timed
from vfruntime.timing import steady


def is_exact(result):
    return not any("mean pace" in note for note in result.notes)


@given(random_programs(st.integers(100, 200)))
def test_skipping_gives_the_cycles_of_stepping(program):
    assert timed(*program).cycles == timed(*program, every_iteration=True).cycles


def test_a_settled_loop_is_not_simulated_to_its_end():
    result = timed(loop(60_000, LOAD, EXP, STORE))
    assert is_exact(result) and len(result.events) < 3000
    assert result.instructions == 180_000
    assert result.cycles == pytest.approx(120_000, abs=100)


def test_a_deep_nest_of_long_loops_is_quick():
    result = timed(loop(60_000, loop(60_000, loop(60_000, LOAD, ADDS, STORE))))
    assert len(result.events) < 50_000
    assert result.cycles == pytest.approx(60_000**3, rel=0.01)


def test_a_loop_that_never_repeats_its_state_takes_its_mean_pace(monkeypatch):
    program = loop(1500, LOAD, op("Muls", "v1", "v0"), op("Exp", "v1", "v1"), op("Div", "v0", "v0 v1"), STORE)
    monkeypatch.setattr(steady.Pipeline, "state", lambda self: object())
    monkeypatch.setattr(steady, "_PATIENCE", 2000)
    estimated, stepped = timed(program), timed(program, every_iteration=True)
    assert not is_exact(estimated) and is_exact(stepped)
    assert len(estimated.events) < len(stepped.events) / 2
    assert estimated.cycles == pytest.approx(stepped.cycles, rel=0.01)
