"""Against cycle counts that others measured on the device and on the vendor's cycle-accurate model."""

from statistics import mean

from benchmarks.cycle_accuracy import arguments, build, error, read_cases


def test_the_error_is_under_3_percent_on_average_and_8_at_worst(data_dir):
    cases = [build(record) for record in read_cases(data_dir)]
    errors = {case.name: abs(error(case.kernel.schedule(*arguments()).cycles, case)) for case in cases}
    assert len(errors) == 22
    assert mean(errors.values()) <= 3 and max(errors.values()) <= 8, errors
