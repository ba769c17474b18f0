"""Each limit lets through what is at it, and names itself for what is past it."""

import pytest

from tests.frontend.harness import OPENING, kernel_of, keys, only_mistake, scalars_of
from vfcompile.frontend import builder


def nested_loops(depth):
    loops = "".join(f"{' ' * level}for i{level} in range(1):\n" for level in range(depth))
    return f"total = 0\n{loops}{' ' * depth}total += 1\nout[0] = total"


def callee_chain(length, calls=1):
    chain = "".join(f"@simd_callee\ndef f{k}(): {f'f{k + 1}(); ' * calls}\n" for k in range(length - 1))
    return f"{chain}@simd_callee\ndef f{length - 1}(): pass"


def test_nested_blocks():
    assert scalars_of(nested_loops(16)) == [1]
    assert "at most 16 deep" in only_mistake(nested_loops(17), "out: UBuf[int32]").message


def test_nested_callees():
    assert scalars_of("f0(); out[0] = 1", before=callee_chain(32)) == [1]
    assert "at most 32 deep" in only_mistake("f0()", before=callee_chain(33)).message


def test_expression_depth():
    assert scalars_of(f"out[0] = {' + '.join(['n'] * 200)}", "n: int32", 1) == [200]
    assert scalars_of(f"out[0] = {'abs(' * 190}n{')' * 190}", "n: int32", -5) == [5]
    assert "at most 200 deep" in only_mistake(f"ints[0] = {' + '.join(['n'] * 202)}").message


def test_a_long_chain_of_folded_branches_is_not_nesting():
    chain = "".join(f"elif 299 == {k}:\n    out[0] = {k}\n" for k in range(300))
    assert scalars_of(f"if False:\n    pass\n{chain}") == [299]


def test_a_huge_unrolling_is_refused_before_it_starts():
    assert "100,000 ops" in only_mistake("for i in static_range(10**30): x = x + x").message


def test_so_is_one_that_is_huge_only_when_nested():
    mistake = only_mistake("for i in static_range(10_000):\n    for j in static_range(100): x = x + x")
    assert "100,000 ops" in mistake.message and mistake.span.line == 4


def test_ops_are_counted(monkeypatch):
    monkeypatch.setattr(builder, "MAX_OPS", 100)
    body = "for i in static_range({}):\n    for j in static_range(10): StoreAlign(dst, x, m)"
    assert keys(kernel_of(body.format(9), opening=OPENING).ir).count("StoreAlign") == 90
    assert "at most 100 ops" in only_mistake(body.format(10)).message


def test_inlining_that_makes_no_op_is_counted(monkeypatch):
    monkeypatch.setattr(builder, "_MAX_STATEMENTS", 500)
    assert "500 statements" in only_mistake("f0()", before=callee_chain(10, calls=2)).message


def test_exponential_inlining_is_refused_on_its_first_descent():
    mistake = only_mistake("f0()", before=callee_chain(30, calls=2))
    assert "100,000 ops" in mistake.message and mistake.span.text.startswith("def f17()")


def test_a_tuple_cannot_double_for_ever():
    assert "at most 100,000 items" in only_mistake("a = 1\nfor i in static_range(60): a = a, a").message


STREAMS = {
    "UnalignRegForLoad": (4, "u{k} = UnalignRegForLoad(); LoadUnAlignPre(u{k}, src)", "LoadUnAlign(x, u{k}, src)"),
    "UnalignRegForStore": (
        4,
        "u{k} = UnalignRegForStore(); StoreUnAlign(dst, x, u{k}, 1)",
        "StoreUnAlignPost(dst, u{k}, 0)",
    ),
    "AddrReg": (8, "a{k} = CreateAddrReg[float32](i, 64)", "LoadAlign(x, src, a{k})"),
}


@pytest.mark.parametrize("kind", STREAMS)
def test_registers_that_cannot_spill(kind):
    limit, start, finish = STREAMS[kind]

    def loop(*steps, count):
        return "for i in range(n):\n" + "".join(f"    {step.format(k=k)}\n" for step in steps for k in range(count))

    kernel_of(loop(start, finish, count=limit), opening=OPENING).specialize()
    kernel_of(loop(f"{start}; {finish}", count=limit + 1), opening=OPENING).specialize()
    assert f"{limit + 1} {kind} registers" in only_mistake(loop(start, finish, count=limit + 1)).message
