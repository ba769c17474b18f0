"""Each mechanism, against a time worked out by hand from the published latencies and rates."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.timing.programs import (
    ADDS,
    ARGS,
    BARRIER,
    EXP,
    LOAD,
    STORE,
    kernel_of,
    loop,
    op,
    random_programs,
    repeat,
    timed,
)  # fmt: skip


def pace(*body):
    """Cycles for each iteration, once the pipeline is full."""
    return (timed(loop(2000, *body)).cycles - timed(loop(1000, *body)).cycles) / 1000


def test_one_load_add_and_store_take_55_cycles():
    result = timed(LOAD, ADDS, STORE)
    assert [(event.name, event.start) for event in result.events] == [
        ("LoadAlign", 23),
        ("Adds", 29),
        ("StoreAlign", 34),
    ]
    assert result.cycles == 55


@pytest.mark.parametrize(("name", "forwarding"), [("Adds", 3), ("Muls", 4), ("Maxs", 2), ("Exp", 13)])
def test_each_link_of_a_chain_costs_its_forwarding_time(name, forwarding):
    short, long = (timed(LOAD, repeat(n, op(name, "v0", "v0")), STORE).cycles for n in (1, 101))
    assert long - short == 100 * forwarding


def test_two_compute_ops_start_in_a_cycle():
    assert pace(LOAD, repeat(4, ADDS), STORE) == pytest.approx(2, rel=0.02)


def test_exp_holds_its_pipe_for_four_cycles():
    assert pace(LOAD, EXP, STORE) == pytest.approx(2, rel=0.02)


def test_one_store_starts_in_a_cycle():
    assert pace(LOAD, repeat(4, STORE)) == pytest.approx(4, rel=0.02)


def test_a_reduction_runs_only_on_unit_0():
    result = timed(loop(50, LOAD, op("Reduce", "v0", "v0", "MAX"), STORE))
    assert {event.lane for event in result.events if event.name == "Reduce"} == {"unit 0 SFU"}


def test_a_long_body_keeps_the_next_iteration_out_of_the_queue():
    # Only about 60 of the 200 dependent ops overlap with the next iteration's.
    assert 3 * (200 - 64) < pace(LOAD, repeat(200, ADDS), STORE) < 3 * (200 - 50)


def test_a_barrier_holds_a_load_until_the_store_is_done():
    store, _, load = timed(LOAD, STORE, BARRIER, op("LoadAlign", "v0", "m1"), STORE).events[1:4]
    assert load.start == store.done + 4


def test_a_barrier_the_wrong_way_round_does_not_hold_the_load():
    wrong = op("LocalMemBar", "", "", "VEC_LOAD", "VEC_STORE")
    store, _, load = timed(LOAD, STORE, wrong, op("LoadAlign", "v0", "m1"), STORE).events[1:4]
    assert load.start < store.start


def test_an_inner_loop_is_entered_every_seven_cycles():
    assert pace(loop(2, LOAD, STORE)) == 7


def test_a_merging_add_is_an_add_and_a_move():
    result = timed(LOAD, op("Add", "v0", "v0 v0", "MERGING"), STORE)
    assert [event.name for event in result.events] == ["LoadAlign", "Add", "Add", "StoreAlign"]


@given(random_programs(st.integers(0, 12)))
def test_no_lane_is_used_twice_at_once_and_no_call_beats_its_ports(program):
    result = timed(*program, every_iteration=True)
    taken = [
        (event.lane, cycle)
        for event in result.events
        if event.name != "LocalMemBar"
        for cycle in range(event.start, event.start + event.interval)
    ]
    assert len(taken) == len(set(taken))
    assert result.instructions == sum(event.name != "LocalMemBar" for event in result.events)
    assert result.lower_bound < result.cycles == max(event.done for event in result.events) + 12


@given(random_programs(st.integers(0, 12)))
def test_both_call_forms_take_the_same_time(program):
    statements, values = (kernel_of(*program, value_form=form).schedule(*ARGS) for form in (False, True))
    assert statements.cycles == values.cycles
