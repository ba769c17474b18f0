"""Every entry of the table, on both engines, against the scalar oracle."""

import pytest

from tests.engines import Prediction, engine_for, observe
from tests.isa import selection
from tests.isa.harness import Harness, first_difference
from tests.oracle.base import ORACLES
from vfruntime.enums import Ctrl, Settings
from vfruntime.machine import bind

SETTINGS = {
    "saturating": Settings("wrap", Ctrl(bit48=False, bit53=True, bit59=True)),
    "saturating_but_keeping_nan": Settings(ctrl=Ctrl(bit48=False, bit50=True)),
    "by_cast_trait": Settings("keep_sign", Ctrl(bit48=False, bit60=False)),
}
CHUNK = 32  # variants in a graph


def hold_to_oracle(variants, settings=None, *, native):
    """Native code is held to the interpreter's exact bits, even where the oracle allows several."""
    for start in range(0, len(variants), CHUNK):
        harness = Harness(variants[start : start + CHUNK], settings)
        interpreter = engine_for(harness.graph, "interpreter")
        compiled = native and engine_for(harness.graph, "host")
        for seed in range(max(2 if native else 1, 16 // len(variants))):
            arguments = bind(harness.graph, harness.arrays(f"{variants[start]} {seed}"))
            prediction, outcome = Prediction(harness.graph, arguments), observe(interpreter, arguments.copy())
            assert (prediction.stop, outcome.error) == (None, None)
            assert not (problem := first_difference(harness, outcome.memory, prediction.memory(outcome))), problem
            assert outcome.ar == prediction.core.ar
            if compiled:
                other = observe(compiled, arguments)
                assert not (problem := first_difference(harness, other.memory, outcome.memory)), f"native {problem}"
                assert other.comparable() == outcome.comparable()


def test_every_entry_has_an_oracle_and_variants_to_try():
    assert set(ORACLES) == set(selection.KEYS)
    assert [key for key in selection.KEYS if not selection.variants_of(key)] == []


@pytest.mark.parametrize("key", selection.KEYS)
def test_entry(key):
    compiled = selection.for_host(key)
    hold_to_oracle(compiled, native=True)
    hold_to_oracle([variant for variant in selection.for_interpreter(key) if variant not in compiled], native=False)


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
def test_settings(settings):
    """Also for the ops that a setting must leave alone."""
    variants = selection.for_settings()
    changed = [v for v in variants if selection.steps(v, settings) != selection.steps(v)]
    compiled = (
        changed if selection.EXHAUSTIVE else selection.cover(changed, lambda v: selection.primitives(v, settings))
    )
    hold_to_oracle(compiled, settings, native=True)
    hold_to_oracle([variant for variant in variants if variant not in compiled], settings, native=False)


def test_a_wrong_lane_is_reported(monkeypatch):
    monkeypatch.setitem(ORACLES, "Max", lambda call, *operands: ORACLES["Min"](call._replace(name="Min"), *operands))
    with pytest.raises(AssertionError, match=r"dst of Max\["):
        hold_to_oracle(selection.for_host("Max"), native=False)
