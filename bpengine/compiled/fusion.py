"""`@compiled`: NumPy statements become loops that need no temporary arrays."""

import ast
import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core import types
from numba.extending import overload

from bpengine.compiled import product
from bpengine.compiled.machine import INLINED, OPTIONS, Function


def compiled(function: Function) -> Function:
    """Lets compiled code call this function. Called from Python, it stays as it is."""
    overload(function, jit_options=INLINED, strict=False)(lambda *_, **__: _fused(function))
    return function


def compiled_once(function: Function) -> Function:
    """The same for a long function, which is not copied into its callers."""
    overload(function, jit_options=OPTIONS, strict=False)(lambda *_, **__: _fused(function))
    return function


@cache
def _fused(function: Callable[..., Any]) -> Any:
    lines, first = inspect.getsourcelines(function)
    tree: Any = ast.increment_lineno(ast.parse("".join(lines)), first - 1)
    tree.body[0].decorator_list = []
    scope = function.__globals__ | {"_product": product, "_fit": _fit, "_at": _at, "_broadcast": _broadcast}
    exec(compile(_Statements().visit(tree), inspect.getfile(function), "exec"), scope)
    return scope[function.__name__]


class _Statements(ast.NodeTransformer):
    def visit_Assign(self, statement: ast.Assign) -> Any:
        target = statement.targets[0]
        targets = [ast.unparse(part) for part in (target.elts if isinstance(target, ast.Tuple) else [target])]
        outs = [name.removesuffix("[:]") for name in targets if name.endswith("[:]")]
        if not outs:
            return statement
        out = outs[0]
        entries = _Entries(out)
        value = ast.unparse(entries.visit(statement.value))
        lines = list(entries.before)
        if not entries.before:
            lines += [f"_fit({out}, {name}, False)" for name in outs[1:] + entries.operands]
            lines.append(f"for _i in range({out}.size):")
            value = value.replace("_ENTRY", "_at").replace("_INDEX", "_i")
            lines.append(f"  {', '.join(targets).replace('[:]', '.flat[_i]')} = {value}")
        elif value != f"{out}[_row, _column]":
            lines += [f"_fit({out}, {name}, True)" for name in entries.operands]
            lines.append(f"for _row in range(len({out})):\n for _column in range({out}.shape[1]):")
            value = value.replace("_ENTRY", "_broadcast").replace("_INDEX", "_row, _column")
            lines.append(f"  {out}[_row, _column] = {value}")
        loops = ast.parse("\n".join(lines))
        for node in ast.walk(loops):
            ast.copy_location(node, statement)
        return loops.body


class _Entries(ast.NodeTransformer):
    def __init__(self, out: str) -> None:
        self.out, self.before, self.operands = out, list[str](), list[str]()

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.BinOp(left, ast.MatMult(), right):
                self.before.append(f"_product.product({ast.unparse(left)}, {ast.unparse(right)}, {self.out})")
                return ast.Name(f"{self.out}[_row, _column]")
            case ast.Call(ast.Attribute(matrix, "mean")):
                self.before.append(f"_product.row_means({ast.unparse(matrix)}, {self.out})")
                return ast.Name(f"{self.out}[_row, _column]")
            case ast.Call(function, arguments, keywords):
                return ast.Call(function, [*map(self.visit, arguments)], [*map(self.visit, keywords)])
            case ast.Name() | ast.Attribute() | ast.Subscript():
                self.operands.append(ast.unparse(node))
                return ast.Name(f"_ENTRY({ast.unparse(node)}, _INDEX)")
        return self.generic_visit(node)


def _fit(out, operand, column): ...
def _at(operand, i): ...
def _broadcast(operand, row, column): ...


@overload(_fit, jit_options=INLINED)
def _(out, operand, column):
    def check(out, operand, column):
        if operand.shape != out.shape and not (column and operand.shape == (len(out), 1)):
            raise ValueError("The shapes in an equation do not fit.")

    return check if isinstance(operand, types.Array) else lambda out, operand, column: None


@overload(_at, jit_options=INLINED)
def _(operand, i):
    return (
        (lambda operand, i: operand.flat[i])
        if isinstance(operand, types.Array)
        else lambda operand, i: operand
    )


@overload(_broadcast, jit_options=INLINED)
def _(operand, row, column):
    if isinstance(operand, types.Array):
        return lambda operand, row, column: operand[row, 0] if operand.shape[1] == 1 else operand[row, column]
    return lambda operand, row, column: operand
