"""Makes Python code take simulated time, so that even `while count < 200: pass` lets it pass.

Each block of statements begins with a call that charges for the block by its size. A
function's first call also checks the stack.
"""

import __future__

import ast
from types import CodeType
from typing import Any

from .allocations import Allocations
from .language import Refusals
from .ports import port

SPEND, ENTER = "_tremaux_spend_", "_tremaux_enter_"
_MIN_NODES = 5
_BLOCKS = ("body", "orelse", "finalbody")
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef


def compile_metered(tree: ast.Module, name: str) -> CodeType:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.comprehension):
            charge = _charge(_size(node) + 4, node.target)
            node.ifs.insert(0, ast.copy_location(ast.UnaryOp(ast.Not(), charge), node.target))
        elif isinstance(node, ast.Lambda):
            charge = _charge(_size(node.body), node.body, ENTER)
            node.body = ast.copy_location(ast.BoolOp(ast.Or(), [charge, node.body]), node.body)
        elif isinstance(node, ast.ClassDef):
            for statement in node.body:
                _share_constant(statement)
        elif not isinstance(node, ast.Module):
            for field in _BLOCKS:
                if isinstance(block := getattr(node, field, None), list) and block:
                    test = _size(node.test) if isinstance(node, ast.While) else 0
                    hook = ENTER if isinstance(node, _FUNCTIONS) else SPEND
                    charge = _charge(test + sum(map(_size, block)), block[0], hook)
                    block.insert(0, ast.copy_location(ast.Expr(charge), block[0]))
    Refusals().visit(Allocations().visit(tree))
    # MicroPython never evaluates an annotation.
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(ast.fix_missing_locations(tree), name, "exec", flags, True)
    return code


def _share_constant(statement: ast.stmt) -> None:
    """In MicroPython, a `const` in a class is known by its bare name in the whole module."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("const"))):
            module = ast.Call(ast.Name("globals", ast.Load()), [], [])
            statement.targets.append(ast.Subscript(module, ast.Constant(name), ast.Store()))


def _size(node: Any) -> int:
    """How many expressions it has, apart from those in the blocks inside it."""
    if isinstance(node, list):
        return sum(map(_size, node))
    if not isinstance(node, ast.AST):
        return 0
    parts = (
        value
        for field, value in ast.iter_fields(node)
        if not (field in _BLOCKS and isinstance(value, list))
    )
    return isinstance(node, ast.expr) + sum(map(_size, parts))


def _charge(nodes: int, place: ast.AST, hook: str = SPEND) -> ast.Call:
    us = round(max(nodes, _MIN_NODES) * port().us_a_node)
    return ast.copy_location(ast.Call(ast.Name(hook, ast.Load()), [ast.Constant(us)], []), place)
