"""What a piece of Python binds, and what is left of it without its comments and local names."""

import ast
from collections.abc import Iterable, Iterator, Mapping

Bindings = dict[str, ast.AST | str | None]
"""Each name's definition, value or loop; its dotted name if it is imported; or None if unsure."""

_NOT_CODE = "annotation", "returns", "type_comment", "type_params", "decorator_list", "kind", "ctx"


def bindings_of(statements: Iterable[ast.stmt], once: bool = False) -> Bindings:
    """The last binding of a name counts. With `once`, a name that is bound again is unsure."""
    names: Bindings = {}
    for statement in statements:
        for name, bound in _bound_by(statement):
            names[name] = None if once and name in names else bound
    return names


def _bound_by(statement: ast.stmt) -> Iterator[tuple[str, ast.AST | str | None]]:
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            yield statement.name, statement
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            yield name, statement.value
        case ast.Import():
            for alias in statement.names:
                package = alias.name.partition(".")[0]
                yield alias.asname or package, alias.name if alias.asname else package
        case ast.ImportFrom():
            for alias in statement.names:
                yield alias.asname or alias.name, f"{statement.module}.{alias.name}"
        case ast.For(target=ast.Name(id=name)):
            yield name, statement
            yield from _unsure(statement.body + statement.orelse)
        case _:
            yield from _unsure([statement])


def _unsure(statements: list[ast.stmt]) -> Iterator[tuple[str, None]]:
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id, None
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
            yield getattr(node, "asname", None) or node.name, None


def shape_of(code: ast.AST, constants: Mapping[str, object] = {}) -> tuple[object, set[str]]:
    """A value that is equal for code that does the same, and the outside names that it uses.

    A name that `constants` binds to a value stands for that value, whatever it is called.
    """
    own = {node.arg for node in ast.walk(code) if isinstance(node, ast.arg)}
    own |= {n.id for n in ast.walk(code) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
    numbers: dict[str, int] = {}
    used = set()

    def shape(node: object) -> object:
        match node:
            case list():
                return tuple(shape(item) for item in node if not _does_nothing(item))
            case ast.Name(id=name) | ast.arg(arg=name):
                if name in own:
                    return numbers.setdefault(name, len(numbers))
                if isinstance(value := constants.get(name), ast.expr):
                    value_shape, value_names = shape_of(value)
                    used.update(value_names)
                    return value_shape
                used.add(name)
                return name
            case ast.AnnAssign():
                return "Assign", (shape(node.target),), shape(node.value)
            case ast.AST():
                skipped = (*_NOT_CODE, "name") if node is code else _NOT_CODE
                fields = (value for field, value in ast.iter_fields(node) if field not in skipped)
                return type(node).__name__, *map(shape, fields)
        return repr(node)

    return shape(code), used


def _does_nothing(statement: object) -> bool:
    match statement:
        case ast.Expr(ast.Constant() | ast.Call(func=ast.Name(id="print"))) | ast.Pass():
            return True
    return False
