"""`@compiled`: NumPy statements become loops without temporary arrays.

On a classroom network, allocating an array takes longer than filling it. So before Numba sees a function,

    delta[:] = arriving * slope    becomes    for i in range(delta.size):
                                                  delta.flat[i] = arriving.flat[i] * slope.flat[i]

    z[:] = w @ a + b               becomes    product(w, a, z), and then such a loop that adds b.

This changes only the speed, and how a sum is rounded.
A statement with anything else in it goes to Numba as it stands.
"""

import ast
import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import overload

from bpengine.compiled.machine import INLINED, OPTIONS, Function
from bpengine.compiled.product import product, row_means

_elementwise: set[object] = set()


def compiled(function: Function, options: Any = INLINED | {"_nrt": True}) -> Function:
    """Lets compiled code call this function. For Python it stays as it is."""
    # Read now, for the file may be edited before the function is first needed.
    lines, first_line = inspect.getsourcelines(function)
    source = "\n" * (first_line - 1) + "".join(lines)
    overload(function, jit_options=options, strict=False)(lambda *_, **__: _fused(function, source))
    return function


def compiled_once(function: Function) -> Function:
    """For a long function, which is not copied into each of its callers. It cannot allocate."""
    return compiled(function, OPTIONS)


def elementwise(function: Function) -> Function:
    """For a function that treats each entry on its own. Compiled code calls it with single numbers."""
    _elementwise.add(function)
    return compiled(function)


@cache
def _fused(function: Callable[..., Any], source: str) -> Any:
    module: Any = ast.parse(source)
    module.body[0].decorator_list = []
    helpers = {"_product": product, "_row_means": row_means, "_check": _check, "_entry": _entry}
    scope = function.__globals__ | helpers
    exec(compile(_Statements(scope).visit(module), inspect.getfile(function), "exec"), scope)
    return scope[function.__name__]


class _UnfusableError(Exception):
    pass


class _Statements(ast.NodeTransformer):
    """Replaces each `out[:] = …`, also with several outs, by its loop."""

    def __init__(self, scope: dict[str, Any]) -> None:
        self.scope = scope

    def visit_Assign(self, statement: ast.Assign) -> Any:
        target, *more = statement.targets
        targets = [ast.unparse(part) for part in (target.elts if isinstance(target, ast.Tuple) else [target])]
        if more or not all(name.endswith("[:]") for name in targets):
            return statement
        try:
            loop = ast.parse(self._loop([name.removesuffix("[:]") for name in targets], statement.value))
        except _UnfusableError:
            return statement
        for node in ast.walk(loop):
            ast.copy_location(node, statement)
        return loop.body

    def _loop(self, outs: list[str], value: ast.expr) -> str:
        out = outs[0]
        expression = _Expression(out, ast.unparse(value), self.scope)
        checks = [f"_check({out}, {name}, {bool(expression.first)})" for name in outs + expression.operands]
        if not expression.first:
            entries = ", ".join(f"{name}.flat[_i]" for name in outs)
            return "\n".join([*checks, f"for _i in range({out}.size): {entries} = {expression.entry}"])
        if len(outs) > 1:
            raise _UnfusableError
        if expression.entry == f"{out}[_i]":
            return expression.first
        rows, columns = f"for _row in range(len({out})):", f" for _column in range({out}.shape[1]):"
        body = f"  _i = _row, _column; {out}[_i] = {expression.entry}"
        return "\n".join([*checks, expression.first, rows, columns, body])


class _Expression(ast.NodeTransformer):
    """An array expression, as the source of its `entry` number `_i`, and of a call that must come `first`."""

    def __init__(self, out: str, source: str, scope: dict[str, Any]) -> None:
        self.out, self.scope = out, scope
        self.first, self.operands = "", list[str]()
        self.entry = ast.unparse(self.visit(ast.parse(source, mode="eval").body))
        if self.first and out in source:
            raise _UnfusableError

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.BinOp(left, ast.MatMult(), right):
                return self._do_first("_product({}, {}, {out}, 1.0)", left, right)
            case ast.BinOp(
                ast.BinOp(left, ast.MatMult(), right), ast.Div(), ast.Attribute(_, "samples") as n
            ):
                return self._do_first("_product({}, {}, {out}, 1 / {})", left, right, n)
            case ast.Call(ast.Attribute(matrix)) if ast.unparse(node).endswith("mean(axis=1, keepdims=True)"):
                return self._do_first("_row_means({}, {out})", matrix)
            case ast.Call(function, arguments, keywords) if self._is_elementwise(function):
                return ast.Call(function, [*map(self.visit, arguments)], [*map(self.visit, keywords)])
            case ast.Name(name) | ast.Attribute(ast.Name(), name) if name != "T":
                self.operands.append(ast.unparse(node))
                return ast.Name(f"_entry({ast.unparse(node)}, _i)")
            case ast.Constant() | ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.Tuple():
                return self.generic_visit(node)
            case ast.expr():
                raise _UnfusableError
        return self.generic_visit(node)

    def _do_first(self, call: str, *arguments: ast.expr) -> ast.Name:
        if self.first or not all(isinstance(argument, ast.Name | ast.Attribute) for argument in arguments):
            raise _UnfusableError
        self.first = call.format(*map(ast.unparse, arguments), out=self.out)
        return ast.Name(f"{self.out}[_i]")

    def _is_elementwise(self, callee: ast.expr) -> bool:
        name, *attributes = ast.unparse(callee).split(".")
        function = self.scope.get(name)
        for attribute in attributes:
            function = getattr(function, attribute, None)
        return function in _elementwise or (isinstance(function, np.ufunc) and function.signature is None)


def _check(out: Any, operand: Any, may_be_column: bool) -> None:
    """Compiled loops check no index, so the shapes are checked before."""


@overload(_check, jit_options=INLINED, strict=False)
def _choose_check(out: Any, operand: Any, may_be_column: Any) -> Any:
    def check_shape(out: Any, operand: Any, may_be_column: bool) -> None:
        if operand.shape != out.shape and not (may_be_column and operand.shape == (len(out), 1)):
            raise ValueError("The shapes in an equation do not fit.")

    return check_shape if isinstance(operand, types.Array) else _check


def _entry(operand: Any, i: Any) -> Any:
    """A single number stands for all entries, and a single column for all columns."""
    return operand


@overload(_entry, jit_options=INLINED, strict=False)
def _choose_entry(operand: Any, i: Any) -> Any:
    if not isinstance(operand, types.Array):
        return _entry
    if isinstance(i, types.Integer):
        return lambda operand, i: operand.flat[i]
    return lambda operand, i: operand[i[0], 0] if operand.shape[1] == 1 else operand[i]
