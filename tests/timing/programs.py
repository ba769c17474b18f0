"""Small kernels written as lists of ops, in the format of the measured cases."""

from hypothesis import strategies as st

from benchmarks.cycle_accuracy import arguments, build
from vfruntime.timing import schedule

ARGS = arguments()


def op(name, dst="", src="", *args):
    return {"op": name, "dst": dst.split(), "src": src.split(), "args": list(args)}


def loop(trips, *body):
    return {"loop": trips, "body": list(body)}


def repeat(times, *body):
    return {"repeat": times, "body": list(body)}


LOAD, STORE = op("LoadAlign", "v0", "m0"), op("StoreAlign", "m1", "v0")
ADDS, EXP = op("Adds", "v0", "v0"), op("Exp", "v0", "v0")
BARRIER = op("LocalMemBar", "", "", "VEC_STORE", "VEC_LOAD")


def kernel_of(*program, value_form=False):
    record = {"name": "case", "family": "", "cycles": 0, "peer_cycles": 0, "program": list(program)}
    return build(record, value_form).kernel


def timed(*program, **options):
    return schedule(kernel_of(*program).ir, ARGS, **options)


def random_programs(trips):
    """Loops, some nested, of ops on three registers that are all loaded first and stored last."""
    names = ["v0", "v1", "v2"]
    register = st.sampled_from(names)
    ops = st.one_of(
        st.builds(op, st.sampled_from(["Adds", "Muls", "Abs", "Exp", "Duplicate"]), register, register),
        st.builds(op, st.sampled_from(["Add", "Mul", "Max", "Div"]), register, st.sampled_from(["v0 v1", "v1 v2"])),
        st.builds(op, st.just("LoadAlign"), register, st.sampled_from(["m0", "m1"])),
        st.builds(op, st.just("StoreAlign"), st.sampled_from(["m1", "m2"]), register),
        st.sampled_from([BARRIER, op("LocalMemBar", "", "", "VEC_ALL", "VEC_ALL")]),
    )
    inner = st.builds(lambda n, body: loop(n, *body), st.integers(0, 3), st.lists(ops, min_size=1, max_size=3))
    outer = st.builds(lambda n, body: loop(n, *body), trips, st.lists(ops | ops | inner, min_size=1, max_size=6))
    first = [op("LoadAlign", name, "m0") for name in names]
    last = [op("Add", "v0", "v0 v1"), op("Add", "v0", "v0 v2"), op("StoreAlign", "m3", "v0")]
    return st.lists(outer, min_size=1, max_size=2).map(lambda loops: [*first, *loops, *last])
