"""Rewrites a program so that it reports to the heap whatever MicroPython would allocate."""

import ast
from typing import Any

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
_GENERATOR_BYTES, _FIELD_BYTES = 96, 8


def call(name: str, *args: ast.expr) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(args), []), args[0])


def _is_constant(node: ast.AST) -> bool:
    """The compiler works it out."""
    match node:
        case ast.Constant():
            return True
        case ast.UnaryOp(operand=operand):
            return _is_constant(operand)
        case ast.Tuple(items):
            return all(map(_is_constant, items))
        case ast.BinOp():
            parts = (part for part in ast.walk(node) if isinstance(part, ast.expr))
            return all(
                isinstance(part, ast.BinOp | ast.UnaryOp)
                or (isinstance(part, ast.Constant) and isinstance(part.value, int | float))
                for part in parts
            )
    return False


class Allocations(ast.NodeTransformer):
    def _made(self, node: Any) -> Any:
        if _is_constant(node):
            return node
        self.generic_visit(node)
        is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        return node if is_target else call(_MADE, node)

    visit_List = visit_Tuple = visit_Dict = visit_Set = visit_GeneratorExp = _made

    def _filled(self, node: Any) -> Any:
        return _built(self.generic_visit(node))

    visit_ListComp = visit_SetComp = visit_DictComp = _filled

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        never_grows = isinstance(node.op, ast.BitAnd | ast.RShift)
        return self.generic_visit(node) if never_grows else self._made(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        return self._made(node) if isinstance(node.op, ast.USub) else self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                part.value = self.visit(part.value)
        return call(_MADE, node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if isinstance(node.slice, ast.Slice):
            return self._made(node)
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values) as right) if len(targets) <= 3:
                right.elts = [self.visit(value) for value in values]  # the compiler makes no tuple
                self.generic_visit(node.targets[0])
                return node
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        """Spelled out, so that the result is seen and nothing is evaluated twice."""
        self.generic_visit(node)
        target, steps = node.target, []
        if isinstance(target, ast.Name):
            steps = [node, ast.Expr(call(_UPDATED, _load(target.id, node)))]
        elif isinstance(target, ast.Attribute) or not isinstance(target.slice, ast.Slice):
            steps = [_store(_OWNER, target.value)]
            place: Any = ast.Attribute(_load(_OWNER, node), getattr(target, "attr", ""), ast.Load())
            if isinstance(target, ast.Subscript):
                steps.append(_store(_KEY, target.slice))
                place = ast.Subscript(_load(_OWNER, node), _load(_KEY, node), ast.Load())
                target.slice = _load(_KEY, node)
            target.value, node.target = _load(_OWNER, node), ast.Name(_VALUE, ast.Store())
            result = call(_UPDATED, _load(_VALUE, node))
            steps += [_store(_VALUE, place), node, ast.Assign([target], result)]
        return [ast.copy_location(step, node) for step in steps] or node

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if name == "schedule" and node.args and isinstance(method := node.args[0], ast.Attribute):
            node.args[0] = call(_PASSED, method, ast.Constant(method.attr))
        if not isinstance(node.func, ast.Attribute):
            if name in _CONTAINERS:
                return _built(node)
            return call(_MADE, node) if name in _FUNCTIONS else node
        if name in _GROWERS:
            node.func.value = call(_GROWING, node.func.value)
        return call(_MADE, node) if name in _METHODS else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        """A call makes an instance, or a generator."""
        parts = list(_own_nodes(node))
        size = _GENERATOR_BYTES * any(isinstance(n, ast.Yield | ast.YieldFrom) for n in parts)
        if node.name == "__init__":
            fields = [n for n in parts if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store]
            size = 16 + _FIELD_BYTES * len(fields)
        self.generic_visit(node)
        if size:
            report = call(_ALLOCATE, ast.copy_location(ast.Constant(size), node.body[0]))
            node.body.insert(1, ast.copy_location(ast.Expr(report), node.body[0]))
        return node


def _built(node: Any) -> ast.Call:
    return call(_BUILT, ast.copy_location(ast.Call(_load(_BUILDING, node), [], []), node), node)


def _own_nodes(node: ast.AST) -> Any:
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from _own_nodes(child)


def _load(name: str, place: ast.AST) -> ast.Name:
    return ast.copy_location(ast.Name(name, ast.Load()), place)


def _store(name: str, value: ast.expr) -> Any:
    return ast.Assign([ast.Name(name, ast.Store())], value)
