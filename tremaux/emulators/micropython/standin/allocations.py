"""Rewrites a program so that it reports to the heap whatever MicroPython would allocate."""

import ast
from typing import Any

from .trees import Rule, at, branches, call, load, name_of

REPORTS = "made", "building", "built", "updated", "growing", "passed", "allocate"
"""The heap's methods. The program has each as a built-in, under its name in HIDDEN."""
_MADE, _BUILDING, _BUILT, _UPDATED, _GROWING, _PASSED, _ALLOCATE = HIDDEN = [
    f"_tremaux_{name}_" for name in REPORTS
]
_OWNER, _KEY, _VALUE = "_tremaux_owner_", "_tremaux_key_", "_tremaux_value_"
# Built-ins and their methods that return a new object.
_MATH = "acos asin atan atan2 copysign cos degrees exp fabs fmod log pow radians sin sqrt tan"
_CONTAINERS = "dict", "frozenset", "list", "set", "sorted", "tuple"
_FUNCTIONS = frozenset(
    f"{_MATH} abs array bytearray bytes deque divmod enumerate filter float hex map memoryview repr"
    " reversed round str sum uniform zip".split()
)
_METHODS = frozenset(
    f"{_MATH} array copy decode deque dumps encode format join loads pack random readfrom"
    " readfrom_mem readline replace split strip time_ns to_bytes uniform unpack unpack_from".split()
)
_GROWERS = "add", "append", "extend", "insert", "setdefault", "update"
_INSTANCE_BYTES, _FIELD_BYTES = 16, 8


def _is_constant(node: ast.AST) -> bool:
    """The compiler works it out."""
    match node:
        case ast.Constant():
            return True
        case ast.UnaryOp(operand=operand):
            return _is_constant(operand)
        case ast.Tuple(items):
            return all(map(_is_constant, items))
        case ast.BinOp(left, _, right):
            return _is_number(left) and _is_number(right)
    return False


def _is_number(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, int | float)
    return not isinstance(node, ast.Tuple) and _is_constant(node)


def _made(node: Any) -> Any:
    is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    return None if is_target or _is_constant(node) else call(node, _MADE, node)


def _built(node: Any) -> Any:
    return call(node, _BUILT, call(node, _BUILDING), node)


def _unwrapped(node: Any) -> Any:
    return node.args[0] if isinstance(node, ast.Call) and name_of(node.func) == _MADE else node


def _operator(node: Any) -> Any:
    never_allocates = isinstance(node.op, ast.BitAnd | ast.RShift | ast.Not | ast.UAdd)
    return None if never_allocates else _made(node)


def _slice(node: ast.Subscript) -> Any:
    return _made(node) if isinstance(node.slice, ast.Slice) else None


def _field(node: ast.FormattedValue) -> None:
    node.format_spec = _unwrapped(node.format_spec)


def _swap(node: ast.Assign) -> None:
    """The compiler makes no tuple for `a, b = b, a`."""
    match node.targets, _unwrapped(node.value):
        case [ast.Tuple(targets)], ast.Tuple() as values if len(targets) <= 3:
            node.value = values


def _update(node: ast.AugAssign) -> Any:
    """Spelled out, so that the result is seen and nothing is evaluated twice."""

    def store(name: str, value: Any) -> Any:
        return at(node, ast.Assign([at(node, ast.Name(name, ast.Store()))], value))

    target = node.target
    if isinstance(target, ast.Name):
        return [node, at(node, ast.Expr(call(node, _UPDATED, load(node, target.id))))]
    steps = [store(_OWNER, target.value)]
    if isinstance(target, ast.Attribute):
        old: Any = ast.Attribute(load(node, _OWNER), target.attr, ast.Load())
    elif isinstance(target.slice, ast.Slice):
        return None
    else:
        steps.append(store(_KEY, target.slice))
        old = ast.Subscript(load(node, _OWNER), load(node, _KEY), ast.Load())
        target.slice = load(node, _KEY)
    target.value, node.target = load(node, _OWNER), at(node, ast.Name(_VALUE, ast.Store()))
    result = at(node, ast.Assign([target], call(node, _UPDATED, load(node, _VALUE))))
    return [*steps, store(_VALUE, at(node, old)), node, result]


def _call(node: ast.Call) -> Any:
    name = name_of(node.func)
    if name == "schedule" and node.args and isinstance(method := node.args[0], ast.Attribute):
        node.args[0] = call(node, _PASSED, method, method.attr)
    if not isinstance(node.func, ast.Attribute):
        return _built(node) if name in _CONTAINERS else _made(node) if name in _FUNCTIONS else None
    if name in _GROWERS:
        node.func.value = call(node, _GROWING, node.func.value)
    return _made(node) if name in _METHODS else None


def _constructor(node: ast.FunctionDef) -> None:
    if node.name == "__init__":
        fields = [
            n for n in branches(node) if type(n) is ast.Attribute and type(n.ctx) is ast.Store
        ]
        report = call(node.body[0], _ALLOCATE, _INSTANCE_BYTES + _FIELD_BYTES * len(fields))
        node.body.insert(1, at(report, ast.Expr(report)))


RULES: dict[type, Rule] = {
    **dict.fromkeys((ast.List, ast.Tuple, ast.Dict, ast.Set, ast.GeneratorExp), _made),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp), _built),
    **dict.fromkeys((ast.BinOp, ast.UnaryOp), _operator),
    ast.JoinedStr: _made,
    ast.FormattedValue: _field,
    ast.Subscript: _slice,
    ast.Assign: _swap,
    ast.AugAssign: _update,
    ast.Call: _call,
    ast.FunctionDef: _constructor,
}
