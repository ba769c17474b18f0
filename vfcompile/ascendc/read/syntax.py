"""C++ syntax trees: parsing with tree-sitter, and the shapes of names and declarators."""

import functools
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

VECTOR_FUNCTION = "__simd_vf__"
CALLEE = "__simd_callee__"
VECTOR_SCOPE = "__VEC_SCOPE__"
QUALIFIERS = frozenset({
    VECTOR_FUNCTION, CALLEE, "__no_simd_vf_fusion__", "__aicore__", "__aicpu__", "__global__", "__host__",
    "__host_aicore__", "__device__", "__vector__", "__cube__", "__simt_vf__", "__simt_callee__", "__inline__",
    "__forceinline__", "__ubuf__", "__local_mem__", "__gm__", "__cbuf__", "__ca__", "__cb__", "__cc__",
    "__fbuf__", "__ssbuf__", "__biasbuf__", "__restrict", "__restrict__",
})  # fmt: skip
# Both match even if they do not end, which keeps a search linear.
COMMENT = r"//(?:\\\n|[^\n])*|/\*[\s\S]*?(?:\*/|\Z)"
STRING = r""""(?:\\.|[^"\\\n])*"?|'(?:\\.[^'\n]{0,3}|[^'\\\n])'"""

_EXTENSIONS = re.compile(
    rf"(?P<keep>{COMMENT}|{STRING})|<<<(?:(?!<<<)[^;])*?>>>"
    r"|\b(?:__(?:mix|inout_pipe|in_pipe|out_pipe|launch_bounds|schedmode)__|_Pragma)\s*\([^()]*\)"
    rf"|\b(?:{'|'.join(sorted(QUALIFIERS))}|{VECTOR_SCOPE})\b".encode()
)
_BEFORE_OPERATOR = re.compile(rb"\)\s*(\))(?=\s*[-+*&])")
_MAX_FALSE_CAST_DEPTH = 8
# As long as the keyword it replaces, so that offsets hold in both texts.
_SCOPE_AS_STATEMENT = b"if(__VEC_SC_)"


class Untranslatable(Exception):
    """Something has no exact Python form. `node` is the C++ at fault."""

    def __init__(self, reason: str, node: Node | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.node = node


@contextmanager
def blame(node: Node) -> Iterator[None]:
    """Place at `node` any failure that has no place yet."""
    try:
        yield
    except Untranslatable as failure:
        failure.node = failure.node or node
        raise


@functools.cache
def _language() -> Language:
    return Language(tree_sitter_cpp.language())


@functools.lru_cache(maxsize=512)
def parse(code: bytes) -> Node:
    """The tree of `code`, with Ascend C's extensions blanked so that it reads as C++."""
    return Parser(_language()).parse(_EXTENSIONS.sub(_blank, code)).root_node


def without_false_casts(code: bytes) -> bytes:
    """The grammar reads `(a * (b * c)) + d` as a cast to a function type. A second pair of brackets rules that out."""
    for _ in range(_MAX_FALSE_CAST_DEPTH):
        root, edited = parse(code), bytearray(code)
        closers = (root.descendant_for_byte_range(*match.span(1)) for match in _BEFORE_OPERATOR.finditer(code))
        casts = [one.parent for one in closers if one and one.parent and one.parent.type == "cast_expression"]
        types = [field(one, "type") for one in casts]
        false = [one for one in types if declarator(one).parameters and "(*" not in text(one)]
        if not false:
            break
        brackets = [(one.start_byte, b"(") for one in false] + [(one.end_byte, b")") for one in false]
        for offset, bracket in sorted(brackets, reverse=True):
            edited[offset:offset] = bracket
        code = bytes(edited)
    return code


def _blank(match: re.Match[bytes]) -> bytes:
    if match["keep"]:
        return match[0]
    if match[0] == VECTOR_SCOPE.encode():
        return _SCOPE_AS_STATEMENT
    return re.sub(rb"[^\n]", b" ", match[0])


def is_vector_scope(node: Node) -> bool:
    return node.type == "if_statement" and (node.text or b"").startswith(_SCOPE_AS_STATEMENT)


def text(node: Node) -> str:
    return (node.text or b"").decode()


def quote(node: Node) -> str:
    """The start of `node`, for a message."""
    return quoted(text(node))


def quoted(code: str) -> str:
    words = re.sub(r"[ \t\n]+", " ", code)[:61]
    words = "".join(one if one.isprintable() else f"<U+{ord(one):04X}>" for one in words)
    return f"`{words[:57]}...`" if len(words) > 60 else f"`{words}`"


def children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    if child is None:
        raise Untranslatable(f"{quote(node)} has no {name}", node)
    return child


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending.extend(reversed(current.children))


def ancestors(node: Node) -> Iterator[Node]:
    """Innermost first."""
    while node.parent is not None:
        node = node.parent
        yield node


def start_with_qualifiers(node: Node) -> int:
    """The offset from which only comments and blanked words lead up to `node`."""
    for level in (node, *ancestors(node)):
        before = level.prev_sibling
        while before is not None and before.type == "comment":
            before = before.prev_sibling
        if before is not None:
            return before.end_byte
    return 0


def has_keyword(node: Node, *keywords: str) -> bool:
    return any(child.end_byte - child.start_byte < 10 and text(child) in keywords for child in node.children)


def require_parsed(node: Node) -> None:
    if node.has_error:
        culprit = next((part for part in walk(node) if part.is_error or part.is_missing), node)
        what = f"`{culprit.type}` is missing" if culprit.is_missing else f"cannot parse {quote(culprit)}"
        raise Untranslatable(f"syntax error: {what}", culprit)


class Part(NamedTuple):
    """One step of a qualified name, with its template arguments if it has brackets."""

    name: str
    arguments: list[Node] | None = None


def qualified(node: Node) -> list[Part]:
    """`A::B<T>::c` as its parts. A leading `::` is a part with an empty name."""
    if node.type == "qualified_identifier":
        scope = node.child_by_field_name("scope")
        return [*(qualified(scope) if scope else [Part("")]), *qualified(field(node, "name"))]
    if node.type in ("dependent_type", "dependent_name", "nested_namespace_specifier"):
        return [part for child in children(node) for part in qualified(child)]
    if node.type in ("template_type", "template_function", "template_method"):
        return [Part(text(field(node, "name")), children(field(node, "arguments")))]
    return [Part(text(node))]


class Declarator(NamedTuple):
    """What a declaration says about one name, apart from its base type."""

    name: Node | None = None
    pointers: int = 0
    reference: bool = False
    sizes: tuple[Node | None, ...] = ()
    parameters: Node | None = None
    value: Node | None = None

    @property
    def identifier(self) -> str:
        return qualified(self.name)[-1].name if self.name else ""


def declarators(node: Node) -> list[Declarator]:
    """The names that a declaration, a member, a parameter or a function definition declares."""
    found: list[Declarator] = []
    for position, child in enumerate(node.children):
        role = node.field_name_for_child(position)
        if role == "declarator":
            found.append(_unwrap(child, Declarator()))
        elif role in ("default_value", "value"):
            found[-1:] = [(found[-1] if found else Declarator())._replace(value=child)]
    return found


def declarator(node: Node) -> Declarator:
    """The only declarator of a parameter, a function or a type; it may have no name."""
    return next(iter(declarators(node)), Declarator())


def _unwrap(node: Node | None, outer: Declarator) -> Declarator:
    if node is None:
        return outer
    inner = node.child_by_field_name("declarator")
    match node.type.removeprefix("abstract_"):
        case "init_declarator":
            return _unwrap(inner, outer._replace(value=field(node, "value")))
        case "pointer_declarator":
            return _unwrap(inner, outer._replace(pointers=outer.pointers + 1))
        case "reference_declarator":
            return _unwrap(next(iter(children(node)), None), outer._replace(reference=True))
        case "array_declarator":
            return _unwrap(inner, outer._replace(sizes=(*outer.sizes, node.child_by_field_name("size"))))
        case "function_declarator":
            return _unwrap(inner, outer._replace(parameters=field(node, "parameters")))
        case "parenthesized_declarator" | "attributed_declarator":
            return _unwrap(children(node)[0], outer)
    return outer._replace(name=node)


def parameters(function: Node) -> list[Node]:
    found = declarator(function).parameters
    return [node for node in (children(found) if found else []) if text(node) != "void"]


def comment_lines(node: Node) -> list[str]:
    """A C++ comment as Python comments."""
    body = re.sub(r"\A(//[/!]*|/\*[*!]*)|\*+/\Z", "", text(node))
    lines = body.splitlines()
    if text(node).startswith("/*"):
        lines = "\n".join(re.sub(r"^\s*\*(?!\S)|^\s+", "", line) for line in lines).strip().splitlines()
    return [f"# {line.removeprefix(' ')}".replace("\0", " ").rstrip() for line in lines]


def comments_among(nodes: Iterable[Node]) -> list[str]:
    return [line for node in nodes if node.type == "comment" for line in comment_lines(node)]


def parameter_comments(function: Node) -> list[str]:
    """Each comment in the list of parameters, under the name of the one on its line, or else of the next."""
    listed, found = parameters(function), []
    brackets = declarator(function).parameters
    for node in (one for one in (walk(brackets) if brackets else ()) if one.type == "comment"):
        before = [one for one in listed if one.start_byte < node.start_byte]
        is_trailing = bool(before) and before[-1].end_point.row == node.start_point.row
        owners = before[-1:] if is_trailing else listed[len(before) :]
        name = declarator(owners[0]).identifier if owners else ""
        found += [f"# {name}:{line[1:]}" if name else line for line in comment_lines(node)]
    return found


def leading_comments(node: Node) -> list[str]:
    """The comments that stand directly above a declaration, or after it on its line."""
    while node.parent is not None and node.parent.type == "template_declaration":
        node = node.parent
    lines: list[str] = []
    below = node
    while (above := below.prev_sibling) and above.type == "comment" and _touches(above, below):
        if above.prev_sibling and above.prev_sibling.end_point.row == above.start_point.row:
            break
        lines[:0] = comment_lines(above)
        below = above
    after = node.next_sibling
    if after and after.type == "comment" and after.start_point.row == node.end_point.row:
        lines += comment_lines(after)
    return lines


def _touches(above: Node, below: Node) -> bool:
    return below.start_point.row - above.end_point.row <= 1
