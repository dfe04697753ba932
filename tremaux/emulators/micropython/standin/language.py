"""Takes from CPython's built-ins and modules what MicroPython lacks."""

import array
import ast
import builtins
import collections
import importlib
from types import BuiltinFunctionType, FunctionType, SimpleNamespace
from typing import Any, TypeVar

from .cpu import cpu
from .trees import Rule, call, name_of

T = TypeVar("T")

_BUILTINS = """
    ArithmeticError AssertionError AttributeError BaseException EOFError Ellipsis Exception
    GeneratorExit ImportError IndentationError IndexError KeyError KeyboardInterrupt LookupError
    MemoryError NameError NotImplemented NotImplementedError OSError OverflowError RuntimeError
    StopAsyncIteration StopIteration SyntaxError SystemExit TypeError UnicodeError ValueError
    ZeroDivisionError abs all any bin bool bytearray bytes callable chr classmethod compile complex
    delattr dict dir divmod enumerate eval exec filter float frozenset getattr globals hasattr hash
    hex id int isinstance issubclass iter len list locals map max memoryview min next object oct ord
    pow property range repr reversed round set setattr slice sorted staticmethod str sum super tuple
    type zip __build_class__ __debug__ __name__"""
MODULES = {
    "array": "array",
    "binascii": "a2b_base64 b2a_base64 crc32 hexlify unhexlify",
    "cmath": "cos e exp log log10 phase pi polar rect sin sqrt",
    "collections": "OrderedDict namedtuple",
    "errno": """EACCES EADDRINUSE EAGAIN EALREADY EBADF ECONNABORTED ECONNREFUSED ECONNRESET EEXIST
        EHOSTUNREACH EINPROGRESS EINVAL EIO EISDIR ENOBUFS ENODEV ENOENT ENOMEM ENOTCONN EOPNOTSUPP
        EPERM ETIMEDOUT errorcode""",
    "hashlib": "md5 sha1 sha256",
    "heapq": "heapify heappop heappush",
    "io": "BytesIO IOBase StringIO",
    "json": "dump dumps load loads",
    "math": """acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh degrees e erf erfc exp
        expm1 fabs factorial floor fmod frexp gamma inf isclose isfinite isinf isnan ldexp lgamma
        log log10 log2 modf nan pi pow radians sin sinh sqrt tan tanh tau trunc""",
    "random": "choice getrandbits randint random randrange seed uniform",
    "re": "compile match search sub",
}
_TEXT = """center count endswith find format index isalpha isdigit islower isspace isupper join
    lower lstrip partition replace rfind rindex rpartition rsplit rstrip split splitlines startswith
    strip upper"""


class deque(collections.deque[Any]):
    def __init__(self, items: Any, maxlen: int, flags: int = 0, /) -> None:
        super().__init__(items, maxlen)


_METHODS: dict[type, str] = {
    str: f"{_TEXT} encode",
    bytes: f"{_TEXT} decode fromhex hex",
    bytearray: f"{_TEXT} decode fromhex hex append extend",
    int: "from_bytes to_bytes",
    float: "",
    deque: "append appendleft extend pop popleft",
    array.array: "append extend",
    collections.OrderedDict: " ".join(dir(dict)),
}
_LACKS = {
    kind: {name for name in dir(kind) if name[0] != "_"} - set(names.split())
    for kind, names in _METHODS.items()
}
_LACKED = frozenset().union(*_LACKS.values())
_TAKE_NO_KEYWORDS = "decode encode from_bytes int pow round rsplit split sum to_bytes zip"
_KEYWORD_METHODS = "__new__", "__init__", "init", "irq", "state_machine"
_HAVING, _STEPPING, _PLAIN = "_tremaux_having_", "_tremaux_stepping_", "_tremaux_plain_"


def built_ins() -> dict[str, Any]:
    names = {name: getattr(builtins, name) for name in _BUILTINS.split()}
    return names | {_HAVING: _having, _STEPPING: _stepping, _PLAIN: _plain}


def module(name: str) -> SimpleNamespace:
    whole = importlib.import_module(name)
    members = {member: getattr(whole, member) for member in MODULES[name].split()}
    return SimpleNamespace(**members, **({"deque": deque} if name == "collections" else {}))


def cpython_has(error: BaseException) -> bool:
    """Whether the name that was not found is one of those taken away."""
    if isinstance(error, NameError):
        return hasattr(builtins, error.name or "")
    if isinstance(error, AttributeError) and getattr(error.obj, "__name__", "") in MODULES:
        return hasattr(importlib.import_module(error.obj.__name__), error.name or "")  # type: ignore[attr-defined]
    return False


def take_no_keywords(owner: Any, *numbered: type) -> None:
    """A port's plain functions and methods take none, and no class takes its id or pin as one."""
    for name, member in vars(owner).items():
        if isinstance(member, FunctionType) and name[0] != "_" and name not in _KEYWORD_METHODS:
            _make_positional(member, member.__code__.co_argcount)
    for kind in numbered:
        take_no_keywords(kind)
        _make_positional(vars(kind)["__init__"], 2)


def _make_positional(function: FunctionType, count: int) -> None:
    """MicroPython, which also runs these functions, has no `/` to say this with."""
    function.__code__ = function.__code__.replace(co_posonlyargcount=count)


def _check_attribute(node: ast.Attribute) -> None:
    if node.attr in _LACKED and isinstance(node.ctx, ast.Load):
        node.value = call(node, _HAVING, node.value, node.attr)


def _check_step(node: ast.Subscript) -> None:
    match node.slice:
        case ast.Slice(step=ast.expr() as step) if getattr(step, "value", 0) not in (None, 1):
            node.value = call(node, _STEPPING, node.value)


def _check_keywords(node: ast.Call) -> None:
    if any(k.arg for k in node.keywords) and name_of(node.func) in _TAKE_NO_KEYWORDS.split():
        node.func = call(node, _PLAIN, node.func)


RULES: dict[type, Rule] = {
    ast.Attribute: _check_attribute,
    ast.Subscript: _check_step,
    ast.Call: _check_keywords,
}
"""They add a check wherever a line may use what a built-in type lacks."""


def _having(value: T, name: str) -> T:
    kind: Any = value if type(value) is type else type(value)
    if name in _LACKS.get(kind, ()):
        error = AttributeError(f"'{kind.__name__}' object has no attribute '{name}'")
        raise cpu.explain(error, "CPython has it, and MicroPython does not.")
    return value


def _stepping(items: T) -> T:
    if type(items) in (str, bytes, bytearray, tuple, array.array, memoryview):
        error = NotImplementedError("only slices with step=1 (aka None) are supported")
        raise cpu.explain(error, "In MicroPython only a list has other steps.")
    return items


def _plain(function: T) -> T:
    if isinstance(function, BuiltinFunctionType) or function in (int, zip):
        error = TypeError("function doesn't take keyword arguments")
        raise cpu.explain(error, "It does in CPython, and not in MicroPython.")
    return function
