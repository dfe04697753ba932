"""Makes Python code take simulated time, so that even `while count < 200: pass` lets it pass.

Each block of statements begins with a call that charges for the block by its size.
"""

import __future__

import ast
from types import CodeType
from typing import Any

SPEND = "_tremaux_spend_"
_US_A_NODE = 0.8  # so a simple statement takes some 4 us: our estimate of a Pico at 125 MHz
_MIN_US = 4
_BLOCKS = ("body", "orelse", "finalbody")


def compile_metered(source: bytes, name: str) -> CodeType:
    tree = ast.parse(source, name)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.comprehension):
            charge = _charge(_size(node) + _MIN_US, node.target)
            node.ifs.insert(0, ast.copy_location(ast.UnaryOp(ast.Not(), charge), node.target))
        elif isinstance(node, ast.ClassDef):
            for statement in node.body:
                _share_constant(statement)
        elif not isinstance(node, ast.Module):
            for field in _BLOCKS:
                if isinstance(block := getattr(node, field, None), list) and block:
                    test = _size(node.test) if isinstance(node, ast.While) else 0
                    charge = _charge(test + sum(map(_size, block)), block[0])
                    block.insert(0, ast.copy_location(ast.Expr(charge), block[0]))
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


def _charge(nodes: int, place: ast.AST) -> ast.Call:
    us = max(round(nodes * _US_A_NODE), _MIN_US)
    return ast.copy_location(ast.Call(ast.Name(SPEND, ast.Load()), [ast.Constant(us)], []), place)
