"""Users' names and words as C++ identifiers, comments and strings."""

import re
import unicodedata
from collections.abc import Iterable

from vfruntime import enums
from vfruntime.dtypes import ALL_DTYPES
from vfruntime.isa import TABLE
from vfruntime.types import Kind

INDENT = "    "
HELPER_PREFIX = "vfc_"
_WIDTH = 120

_KEYWORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return
co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do double
dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace new
noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
return short signed sizeof static static_assert static_cast struct switch template this thread_local throw true try
typedef typeid typename typeof union unsigned using virtual void volatile while xor xor_eq"""
_MACROS = "BUFSIZ EDOM EOF ERANGE INFINITY NAN NULL ASSERT assert errno linux offsetof stderr stdin stdout unix"
_TOOLKIT = "AscendC MicroAPI Reg Std addr_reg block_idx block_num g_coreType iter_reg main printf std"
_RESERVED = {
    *f"{_KEYWORDS} {_MACROS} {_TOOLKIT}".split(),
    *(dtype.cpp for dtype in ALL_DTYPES),
    *(kind.value for kind in Kind if kind.value[0].isupper()),
    *(entry.name for entry in TABLE.values() if entry.name[0].isupper()),
    *(name for name, one in vars(enums).items() if isinstance(one, type | enums.Choice)),
}
# Whole families: the types of <cstdint> and of the C API, names that look like macros, and our own helpers.
_RESERVED_FORMS = re.compile(
    rf"(u?int|float|w?char|size|ptrdiff|u?intptr)\d*_t|vector_(\w+_t|[usf]\d+|bf16|half|float|bool|\w*align|address)"
    rf"|(asc_|{HELPER_PREFIX})\w*[^_]|[A-Z][A-Z\d]*(_[A-Z][A-Z\d]*)+"
)


def _legal(name: str) -> str:
    letters = (char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    spelled = "".join(char if char.isascii() else f"u{ord(char):04x}" for char in letters)
    spelled = re.sub(r"^_(?=[A-Z])", "", re.sub(r"[\W_]+", "_", spelled))
    spelled = f"v{spelled}" if spelled[:1] in "0123456789" else spelled
    return f"{spelled}_" if spelled in _RESERVED or _RESERVED_FORMS.fullmatch(spelled) else spelled


class Names:
    """Gives out identifiers, each once. A name that we make up or alter never takes one of the user's `own`."""

    def __init__(self, own: Iterable[str]) -> None:
        self._own = set(own)
        self._taken: set[str] = set()
        self._counts: dict[str, int] = {}

    def claim(self, wanted: str, *, own: bool = False) -> str:
        name = stem = _legal(wanted)
        while name in self._taken or (name in self._own and not (own and name == wanted)):
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem.rstrip('_') or 'v'}_{self._counts[stem]}"
        self._taken.add(name)
        return name


def comment(words: str) -> str:
    """One line, which neither runs on into the next nor ends a block comment put around it."""
    flat = "".join(char if char.isprintable() else " " for char in words).replace("*/", "* /").replace("??/", "?? /")
    line = f"// {flat}".rstrip()
    return f"{line}." if line.endswith("\\") else line


def string(words: str) -> str:
    escapes = {"\n": "\\n", "\t": "\\t", '"': '\\"', "\\": "\\\\"}

    def escaped(char: str) -> str:
        octets = char.encode(errors="replace")
        return escapes.get(char) or (char if char.isprintable() else "".join(f"\\{octet:03o}" for octet in octets))

    return '"' + "".join(map(escaped, words)).replace("??", "?\\077") + '"'


def wrapped(code: str, depth: int) -> list[str]:
    """A statement, indented, and broken after commas where it is too long."""
    first, *pieces = [code] if '"' in code or code.startswith("//") else code.split(", ")
    lines = [INDENT * depth + first]
    for piece in pieces:
        if len(lines[-1]) + len(piece) + len(", ,") > _WIDTH:
            lines[-1] += ","
            lines.append(INDENT * (depth + 1) + piece)
        else:
            lines[-1] += f", {piece}"
    return lines
