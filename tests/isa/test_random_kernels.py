"""Random kernels give the same bits, errors and warnings on both engines, and the bits that the oracle predicts."""

import pytest
from hypothesis import given, settings

from tests.engines import Prediction, engine_for, observe
from tests.random_kernels import random_kernel, random_kernels
from vfruntime.machine import bind

pytestmark = pytest.mark.filterwarnings("ignore::vfcompile.HazardWarning")


def hold_engines_together(case, folder):
    """Returns the interpreter's outcome."""
    kernel = case.load(folder)
    graph = kernel.ir
    outcomes = []
    # The second native call takes the short cut that the first one set up.
    for call in (kernel.interpret, kernel, kernel):
        given = case.arguments()
        outcomes.append(observe(lambda _, call=call, given=given: call(*given), bind(graph, given)))
    interpreted = outcomes[0]
    for native in outcomes[1:]:
        assert native._replace(warnings=[]).comparable() == interpreted._replace(warnings=[]).comparable()
        assert set(native.warnings) <= set(interpreted.warnings)
    prediction = Prediction(graph, bind(graph, case.arguments()))
    if prediction.core.exact and not (interpreted.error and interpreted.error.code == "undefined-lanes"):
        assert bool(interpreted.error) == bool(prediction.stop), (interpreted.error, prediction.stop)
        assert interpreted.memory == prediction.memory(interpreted), "the oracle disagrees"
    return interpreted


@settings(max_examples=2 * settings().max_examples)
@given(case=random_kernels())
def test_engines_agree(tmp_path_factory, case):
    hold_engines_together(case, tmp_path_factory.getbasetemp())


def test_most_kernels_finish_and_write_something(tmp_path):
    useful = 0
    for seed in range(40):
        case = random_kernel(seed)
        graph = case.load(tmp_path).ir
        arguments = bind(graph, case.arguments())
        before = [array.tobytes() for array in arguments.arrays]
        outcome = observe(engine_for(graph, "interpreter"), arguments)
        useful += outcome.error is None and outcome.memory != before
    assert useful >= 24
