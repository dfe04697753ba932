# mypy: ignore-errors
"""Names for annotations, which MicroPython never evaluates."""

TYPE_CHECKING = False


class _Hint:
    def __getitem__(self, arguments):
        return arguments


Any = Callable = ClassVar = Final = Literal = Optional = Self = TypeAlias = Union = _Hint()
Dict = List = Set = Tuple = Generator = Iterable = Iterator = Mapping = Sequence = Any
NamedTuple = Protocol = object  # the export rewrites a named tuple


def TypeVar(*_, **__):
    return Any


def cast(_, value):
    return value


def get_args(literal):
    return literal
