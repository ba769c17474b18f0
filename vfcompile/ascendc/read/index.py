"""Finds declarations by name. A file is parsed only once a name that it may declare is asked for."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from . import syntax
from .preprocess import File, Preprocessor
from .syntax import COMMENT, Declarator, children, field, qualified, text

type Namespace = tuple[str, ...]

RECORDS = ("struct_specifier", "class_specifier", "union_specifier")
_CONTAINERS = ("namespace_definition", "linkage_specification", "declaration_list", "ERROR")
# A declared name follows a type or a keyword, or opens an item of a list; a plain use rarely does.
_MAYBE_DECLARED = re.compile(r"(?:(?<=\w)\s+|[>&*,{}]\s*|::(?=\w+\s*[(;]))([A-Za-z_]\w*)")
_OPENS_NAMESPACE = re.compile(r"\busing\s+namespace\b|\bnamespace\s+\w+\s*=")


class Declaration(NamedTuple):
    name: str
    node: Node
    declarator: Declarator = Declarator()

    @property
    def is_function(self) -> bool:
        return self.node.type == "function_definition"


class Source(NamedTuple):
    path: str
    code: bytes
    root: Node
    numbers: dict[str, str]

    def qualifiers(self, node: Node) -> set[str]:
        """The words, blanked for the parser, that stand before the declarator of `node`."""
        end = (node.child_by_field_name("declarator") or node).start_byte
        head = self.code[syntax.start_with_qualifiers(node) : end].decode()
        return set(re.findall(r"\w+", re.sub(COMMENT, " ", head)))


def declared(node: Node) -> Iterator[Declaration]:
    """What one item of a namespace, a class or a block declares."""
    kind = node.type
    if kind == "template_declaration":
        yield from declared(children(node)[-1])
    elif kind == "using_declaration" and not syntax.has_keyword(node, "namespace"):
        yield Declaration(qualified(children(node)[0])[-1].name, node)
    elif kind in (*RECORDS, "enum_specifier", "alias_declaration"):
        if name := node.child_by_field_name("name"):
            yield Declaration(qualified(name)[-1].name, node)
        body = node.child_by_field_name("body")
        if kind == "enum_specifier" and body and not syntax.has_keyword(node, "class", "struct"):
            yield from (Declaration(text(item.children[0]), item) for item in children(body))
    elif kind in ("declaration", "field_declaration", "type_definition", "function_definition"):
        base = node.child_by_field_name("type")
        if base is not None and base.child_by_field_name("body"):
            yield from declared(base)
        for one in syntax.declarators(node):
            if kind == "function_definition" or not _is_prototype(node, one):
                yield Declaration(one.identifier, node, one)


def _is_prototype(node: Node, declarator: Declarator) -> bool:
    """The grammar reads `constexpr Bits x(NAME);` and a local `int left(count);` as prototypes too."""
    if declarator.parameters is None:
        return False
    items = children(declarator.parameters)
    only_names = all(len(item.children) == 1 and item.children[0].type != "primitive_type" for item in items)
    is_local = node.parent is not None and node.parent.type in ("compound_statement", "for_statement")
    return not (items and only_names and (is_local or syntax.has_keyword(node, "constexpr", "const")))


def namespace_of(node: Node) -> Namespace:
    blocks = [block for block in syntax.ancestors(node) if block.type == "namespace_definition"]
    return tuple(name for block in reversed(blocks) for name in _opened(block))


def _opened(block: Node) -> Namespace:
    name = block.child_by_field_name("name") if block.type == "namespace_definition" else None
    return () if name is None or syntax.has_keyword(block, "inline") else path_of(name)


def path_of(name: Node) -> Namespace:
    return tuple(part.name for part in qualified(name))


def _meanings(path: Namespace, within: Namespace) -> list[Namespace]:
    """The namespaces that `path` may name. Those that do not exist hold nothing, so they do no harm."""
    return [path[1:]] if path[0] == "" else [(*within[:cut], *path) for cut in range(len(within) + 1)]


@functools.lru_cache(maxsize=2048)
def _maybe_declared(code: str) -> frozenset[str]:
    return frozenset(_MAYBE_DECLARED.findall(re.sub(COMMENT, " ", code)))


class Index:
    def __init__(self, preprocessor: Preprocessor) -> None:
        self.aliases: dict[str, Namespace] = {}
        self._preprocessor = preprocessor
        self._usings: dict[Namespace, set[Namespace]] = {}
        self._levels = functools.cache(self._search_order)
        self._sources: dict[int, Source] = {}
        self._declarations: dict[str, list[tuple[Namespace, Declaration]]] = {}
        self._unread: dict[str, list[File]] = {}
        self._read: dict[int, Source] = {}
        for file in preprocessor.files:
            code = "".join(run for _, run in file.runs)
            for name in _maybe_declared(code):
                self._unread.setdefault(name, []).append(file)
            if "namespace" in code and _OPENS_NAMESPACE.search(code):
                self.read(file)

    def read(self, file: File) -> Source:
        if id(file) not in self._read:
            expanded, numbers = self._preprocessor.expand(file)
            around = self._namespace_at(*file.enclosure) if file.enclosure else ()
            expanded = f"namespace {'::'.join(around)} {{{expanded}\n}}" if around else expanded
            code = syntax.without_false_casts(expanded.encode())
            source = self._read[id(file)] = Source(file.path, code, syntax.parse(code), numbers)
            self._sources[source.root.id] = source
            self._add(source.root, ())
        return self._read[id(file)]

    def _namespace_at(self, file: File, line: int) -> Namespace:
        node = self.read(file).root.descendant_for_point_range((line - 1, 0), (line - 1, 0))
        return namespace_of(node) if node else ()

    def source_of(self, node: Node) -> Source:
        *_, root = node, *syntax.ancestors(node)
        return self._sources[root.id]

    def named(self, name: str) -> list[tuple[Namespace, Declaration]]:
        for file in self._unread.pop(name, ()):
            self.read(file)
        return self._declarations.get(name, [])

    def visible(
        self, name: str, path: Namespace, use: Node, within: Namespace, usings: list[Namespace]
    ) -> list[Declaration]:
        """What `path::name` means at `use`, inside the namespace `within`: the innermost declarations win."""
        if path[:1] == ("",):
            path, within = path[1:], ()
        if path and path[0] in self.aliases:
            path = self.aliases[path[0]] + path[1:]
        candidates = [entry for entry in self.named(name) if not owner_of(entry[1]) and self._precedes(entry[1], use)]
        for level in self._levels(within, tuple(usings)) if candidates else []:
            named = {(*place, *path) for place in level}
            for places in (named, self._opened_by(named) if path else set()):
                if found := [declaration for place, declaration in candidates if place in places]:
                    return found
        return []

    def _search_order(self, within: Namespace, usings: tuple[Namespace, ...]) -> list[set[Namespace]]:
        """Innermost first. What a `using namespace` opens counts as part of the namespace that holds both."""
        levels = [{within[:depth]} for depth in range(len(within) + 1)]
        local = {place for target in usings for place in _meanings(target, within)}
        for depth in range(len(within) + 1):
            here = within[:depth]
            for place in self._opened_by({here, *local} if here == within else {here}) - {here}:
                levels[max(cut for cut in range(depth + 1) if place[:cut] == here[:cut])].add(place)
        return levels[::-1]

    def _opened_by(self, places: set[Namespace]) -> set[Namespace]:
        """`places`, and all that their `using namespace` lines lead to."""
        while more := {target for place in places for target in self._usings.get(place, ())} - places:
            places = places | more
        return places

    def _precedes(self, declaration: Declaration, use: Node) -> bool:
        """Functions and structs count wherever they stand, since they may be declared before they are defined."""
        node = declaration.node
        if declaration.is_function or node.type in RECORDS or node.start_byte <= use.start_byte:
            return True
        return self.source_of(node) is not self.source_of(use)

    def _add(self, container: Node, namespace: Namespace) -> None:
        for node in container.named_children:
            if node.type in _CONTAINERS:
                self._add(node, namespace + _opened(node))
            elif node.type == "namespace_alias_definition":
                self.aliases[text(field(node, "name"))] = path_of(children(node)[-1])
            elif node.type == "using_declaration" and syntax.has_keyword(node, "namespace"):
                self._usings.setdefault(namespace, set()).update(_meanings(path_of(children(node)[0]), namespace))
            else:
                for declaration in declared(node):
                    self._declarations.setdefault(declaration.name, []).append((namespace, declaration))


def owner_of(declaration: Declaration) -> str:
    """The class in `Class::method`, for a method defined outside it."""
    name = declaration.declarator.name
    parts = qualified(name) if name else []
    return parts[-2].name if len(parts) > 1 else ""
