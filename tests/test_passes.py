from tests.frontend.harness import OPENING, kernel_of, keys
from vfruntime.ir.graph import For, If


def graph_of(body):
    return kernel_of(body, opening=OPENING).ir


def test_only_effects_and_what_they_need_are_kept():
    graph = graph_of("y = Exp(x) + x\nfor i in range(n):\n    y = y * y\nif n:\n    y = -y")
    assert keys(graph) == ["LoadAlign", "LoadAlign"]
    assert not any(isinstance(node, For | If) for node in graph.body.walk())


def test_a_loop_carries_only_what_changes_and_is_used():
    graph = graph_of("""
        used, unused, same = x, x, x
        for i in range(n):
            for j in range(n):
                used = used + same
                unused = unused * used
                if j:
                    same = same
        StoreAlign(dst, used + same, m)
    """)
    loops = [node for node in graph.body.walk() if isinstance(node, For)]
    assert [[value.name for value in loop.carried] for loop in loops] == [["used"], ["used"]]
    assert "Mul" not in keys(graph)


def test_assignment_makes_no_op_and_values_have_their_variables_names():
    graph = graph_of("y = x\nz = y + y\nz = z.view(int32)\nStoreAlign(ints, z, m)")
    named = [(op.instruction.key, value.name) for op in graph.body.ops() for value in op.results]
    assert named[-2:] == [("Add", "z"), ("view.reg", "z_2")]
    assert ("UpdateMask", "count") in named and "Move.all" not in keys(graph)


def test_constants_and_full_masks_are_made_once_outside_loops():
    graph = graph_of("for i in range(n):\n    StoreAlign(dst, (x + 2) * 2, m)")
    loop = graph.body.nodes[-1]
    assert [op.instruction.key for op in loop.body.ops()] == ["Adds", "Muls", "StoreAlign"]
    assert keys(graph).count("CreateMask") == 1
