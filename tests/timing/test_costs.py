import typing

import pytest

import vfcompile as vf
from vfruntime.isa import TABLE
from vfruntime.timing import Basis, Device
from vfruntime.timing.costs import costs

FREE = {"CreateMask", "UpdateMask", "CreateAddrReg", "LocalMemBar", "asc_mem_bar"}


def test_every_op_has_a_cost():
    for entry in TABLE.values():
        if (entry.name[0].isupper() or entry.name.startswith("asc_")) and entry.name not in FREE:
            assert all(costs(variant) for variant in entry.variants()), entry


def test_every_device_parameter_says_where_it_comes_from():
    for name, hint in typing.get_type_hints(Device, include_extras=True).items():
        assert isinstance(hint.__metadata__[0], Basis), name


@pytest.mark.parametrize(
    ("key", "dtype", "elements_per_cycle", "dual_issue"),
    [
        ("Add", vf.float32, 64, True),
        ("Add", vf.bfloat16, 128, True),
        ("Add", vf.int8, 128, True),
        ("Mul", vf.int32, 32, True),
        ("Max", vf.int16, 128, True),
        ("Exp", vf.half, 16, True),
        ("Sqrt", vf.float32, 16, True),
        ("Truncate", vf.float32, 32, True),
        ("Unsqueeze", vf.int32, 16, False),
        ("Interleave", vf.half, 128, False),
        ("GatherB", vf.uint16, 64, False),
    ],
)
def test_issue_rates_are_the_vendors(key, dtype, elements_per_cycle, dual_issue):
    (cost,) = costs(next(variant for variant in TABLE[key].variants() if variant.attrs["T"] is dtype))
    assert (256 // dtype.size // cost.interval, cost.dual_issue) == (elements_per_cycle, dual_issue)


@pytest.mark.parametrize(("key", "dtype"), [("Add", vf.int64), ("Div", vf.int32), ("Log2", vf.float32)])
def test_an_emulated_op_is_a_sequence_of_assumed_cost(key, dtype):
    chain = costs(TABLE[key].variant(T=dtype))
    assert len(chain) > 1 and {cost.basis for cost in chain} == {Basis.ASSUMED}
