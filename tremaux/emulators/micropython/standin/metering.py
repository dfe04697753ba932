"""Makes Python code take simulated time, so that even `while count < 200: pass` lets it pass.

Each block of statements begins with a call that charges for the block by its size. A
function's first call also checks the stack.
"""

import __future__

import ast
from types import CodeType
from typing import Any

from . import allocations, language
from .ports import port
from .trees import at, call, rewrite

SPEND, ENTER = "_tremaux_spend_", "_tremaux_enter_"
_MIN_NODES = 5
_BLOCKS = ("body", "orelse", "finalbody")
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef
_RULES = {
    kind: [rules[kind] for rules in (allocations.RULES, language.RULES) if kind in rules]
    for kind in allocations.RULES | language.RULES
}


def compile_metered(nodes: list[Any], name: str) -> CodeType:
    """`nodes` are the branches of a module's tree."""
    for node in nodes:
        if isinstance(node, ast.comprehension):
            charge = _charge(_size(node) + 4, node.target)
            node.ifs.insert(0, at(charge, ast.UnaryOp(ast.Not(), charge)))
        elif isinstance(node, ast.Lambda):
            charge = _charge(_size(node.body), node.body, ENTER)
            node.body = at(charge, ast.BoolOp(ast.Or(), [charge, node.body]))
        elif isinstance(node, ast.ClassDef):
            for statement in node.body:
                _share_constant(statement)
        elif not isinstance(node, ast.Module | ast.expr):
            for field in _BLOCKS:
                if isinstance(block := getattr(node, field, None), list) and block:
                    test = _size(node.test) if isinstance(node, ast.While) else 0
                    hook = ENTER if isinstance(node, _FUNCTIONS) else SPEND
                    charge = _charge(test + sum(map(_size, block)), block[0], hook)
                    block.insert(0, at(charge, ast.Expr(charge)))
    # MicroPython never evaluates an annotation.
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(rewrite(nodes[0], _RULES), name, "exec", flags, True)
    return code


def _share_constant(statement: ast.stmt) -> None:
    """In MicroPython, a `const` in a class is known by its bare name in the whole module."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("const"))):
            key = at(statement, ast.Constant(name))
            shared = ast.Subscript(call(statement, "globals"), key, ast.Store())
            statement.targets.append(at(statement, shared))


def _size(node: Any) -> int:
    """How many expressions it has, apart from those in the blocks inside it."""
    if type(node) is list:
        return sum(map(_size, node))
    if not isinstance(node, ast.AST):
        return 0
    size = int(isinstance(node, ast.expr))
    for field in node._fields:
        value = getattr(node, field, None)
        if field != "ctx" and not (field in _BLOCKS and type(value) is list):
            size += _size(value)
    return size


def _charge(nodes: int, place: ast.AST, hook: str = SPEND) -> Any:
    return call(place, hook, round(max(nodes, _MIN_NODES) * port().us_a_node))
