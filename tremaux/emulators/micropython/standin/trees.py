"""Walks and rewrites syntax trees, several times quicker than `ast`'s own helpers."""

import ast
from collections.abc import Callable
from typing import Any

Rule = Callable[[Any], Any]
_LEAVES = ast.Name, ast.Constant, ast.expr_context, ast.operator, ast.cmpop


def branches(tree: ast.AST) -> list[Any]:
    """All but its names, constants and operators, parents first."""
    found = [tree]
    for node in found:
        for value in vars(node).values():
            if type(value) is list:
                found += [item for item in value if _is_branch(item)]
            elif type(value) is not int and _is_branch(value):
                found.append(value)
    return found


def rewrite(node: Any, rules: dict[type, list[Rule]]) -> Any:
    """Children first. Each rule for its type returns what takes its place, or None to leave it."""
    fields = vars(node)
    for name in node._fields:
        value = fields.get(name)
        if type(value) is list:
            items = fields[name] = []
            for item in value:
                new = rewrite(item, rules) if _is_branch(item) else item
                items += new if type(new) is list else [new]
        elif _is_branch(value):
            fields[name] = rewrite(value, rules)
    result = node
    for rule in rules.get(type(node), ()):
        result = rule(node) or result
    return result


def at(place: Any, node: Any) -> Any:
    node.lineno = node.end_lineno = place.lineno
    node.col_offset = node.end_col_offset = place.col_offset
    return node


def call(place: Any, name: str, *args: Any) -> Any:
    """An argument that is no node becomes a constant."""
    nodes = [arg if isinstance(arg, ast.AST) else at(place, ast.Constant(arg)) for arg in args]
    return at(place, ast.Call(load(place, name), nodes, []))  # type: ignore[arg-type]


def load(place: Any, name: str) -> Any:
    return at(place, ast.Name(name, ast.Load()))


def name_of(node: Any) -> str | None:
    """`f` for both `f` and `module.f`."""
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _is_branch(value: object) -> bool:
    return isinstance(value, ast.AST) and not isinstance(value, _LEAVES)
