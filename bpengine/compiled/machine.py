"""The few operations that Numba has no word for, each a line or two of LLVM."""

# Numba's extension interface has no types.
# mypy: disable-error-code="import-untyped, no-untyped-call, untyped-decorator"

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba.core import cgutils, config, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import lower_builtin, models, overload, register_model, type_callable
from numba.np.arrayobj import populate_array

from bpengine.arrays import Matrix, Vector

Function = TypeVar("Function", bound=Callable[..., object])

SETTINGS: Any = config
CPU_FEATURES = get_host_cpu_features() if SETTINGS.CPU_FEATURES is None else SETTINGS.CPU_FEATURES
# Numbers that are worked on side by side: two registers' worth, or more. Results do not depend on it.
LANES = 16 if "+avx512f" in CPU_FEATURES else 8
PANEL_ROWS = 256
# Without Numba's runtime nothing is allocated or reference-counted.
OPTIONS: Any = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INLINED = OPTIONS | {"forceinline": True}

_DOUBLE, _INT32, _INT64 = ir.DoubleType(), ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_DOUBLE, LANES)
_MATRIX = types.Array(types.float64, 2, "C")


class _Lanes(types.Type):
    """So many float64 in a register."""


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def inlined(function: Function) -> Function:
    """A helper that becomes part of the compiled code that calls it."""
    return instead_of(function)(function)


def instead_of(plain: Callable[..., object]) -> Callable[[Function], Function]:
    """Compiled code runs the decorated function wherever `plain` is called."""

    def register(tuned: Function) -> Function:
        overload(plain, jit_options=INLINED, strict=False)(lambda *_, **__: tuned)
        return tuned

    return register


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes a function for compiled code from one that emits LLVM. Arrays reach it as their structs."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        type_callable(emit)(lambda _: lambda a=None, b=None, c=None, d=None: result)

        @lower_builtin(emit, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value) if isinstance(kind, types.Array) else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return emit(context, builder, *arguments)

        return emit

    return define


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _spread(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, LANES)(None)
    first = builder.insert_element(empty, value, _INT32(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INT32, LANES)(None))


def _address(builder: Any, matrix: Any, row: Any, column: Any) -> Any:
    index = builder.add(builder.mul(row, builder.extract_value(matrix.shape, 1)), column)
    return builder.bitcast(builder.gep(matrix.data, [index]), _VECTOR.as_pointer())


def _matrix_at(context: Any, builder: Any, data: Any, rows: Any, columns: Any) -> Any:
    matrix, item = context.make_array(_MATRIX)(context, builder), _INT64(8)
    populate_array(matrix, data, [rows, columns], [builder.mul(columns, item), item], item, meminfo=None)
    return matrix._getvalue()


def view(flat: Vector, start: int, rows: int, columns: int) -> Matrix:
    return flat[start : start + rows * columns].reshape(rows, columns)


type_callable(view)(lambda _: lambda flat, start, rows, columns: _MATRIX)


@lower_builtin(view, types.Array, types.Integer, types.Integer, types.Integer)
def _view(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    flat = context.make_array(signature.args[0])(context, builder, values[0])
    return _matrix_at(context, builder, builder.gep(flat.data, [values[1]]), *values[2:])


@_instruction(_MATRIX)
def panel(context: Any, builder: Any) -> Any:
    """A scratch matrix on the stack, one group of lanes wide."""
    data = cgutils.alloca_once(builder, _DOUBLE, size=PANEL_ROWS * LANES)
    data.align = 64
    return _matrix_at(context, builder, data, _INT64(PANEL_ROWS), _INT64(LANES))


@_instruction(_LANES)
def spread(_: Any, builder: Any, number: Any) -> Any:
    return _spread(builder, number)


@_instruction(_LANES)
def load(_: Any, builder: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + LANES], running on into whatever follows the row."""
    return builder.load(_address(builder, matrix, row, column), align=8)


@_instruction(types.none)
def store(context: Any, builder: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """matrix[row, column : column + LANES] = lanes, as far as the row goes."""
    room = _spread(builder, builder.sub(builder.extract_value(matrix.shape, 1), column))
    inside = builder.icmp_signed("<", ir.VectorType(_INT64, LANES)(list(range(LANES))), room)
    address = _address(builder, matrix, row, column)
    _call(builder, f"llvm.masked.store.v{LANES}f64.p0", ir.VoidType(), lanes, address, _INT32(8), inside)
    return context.get_dummy_value()


@_instruction(_LANES)
def add_multiple(_: Any, builder: Any, total: Any, factor: Any, lanes: Any) -> Any:
    """total + factor · lanes"""
    return _call(builder, f"llvm.fmuladd.v{LANES}f64", _VECTOR, _spread(builder, factor), lanes, total)


@_instruction(types.float64)
def multiply_add(_: Any, builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a · b + c, in one instruction where the CPU has it."""
    return _call(builder, "llvm.fmuladd.f64", _DOUBLE, a, b, c)


@_instruction(types.float64)
def low_bits_as_exponent(_: Any, builder: Any, number: Any) -> Any:
    return builder.bitcast(builder.shl(builder.bitcast(number, _INT64), _INT64(52)), _DOUBLE)
