"""Builds an ONNX model, an operator at a time. Values are known by their names."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike
from onnx import helper, numpy_helper

from sparring.formats.kinds import EXPORTED_BY
from sparring.util.version import VERSION

Operand = str | ArrayLike  # A value's name, or a constant.

_OPSET, _IR_VERSION = 17, 8  # Those of ONNX 1.12, which runtimes have read since 2022.
_BATCH = "batch"


class Graph:
    def __init__(self) -> None:
        self._graph = onnx.GraphProto(name="network")

    def input(self, name: str, dtype: DTypeLike, shape: Sequence[int], about: str) -> str:
        """`shape` is that after the batch's dimension."""
        self._graph.input.append(_described(name, dtype, shape, about))
        return name

    def output(self, name: str, value: str, width: int, about: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(_described(name, np.float32, [width], about))

    def op(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        """Add an operator, and return its result. Constants become float32 or int64, unless they are truth values."""
        names = [one if isinstance(one, str) else self._constant(one) for one in operands]
        result = f"{operator}_{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def floats(self, value: str) -> str:
        return self.op("Cast", value, to=onnx.TensorProto.FLOAT)

    def columns(self, value: str, start: int, end: int, axis: int = 1) -> str:
        return self.op("Slice", value, [start], [end], [axis])

    def serialised(self, about: str, metadata: Mapping[str, str]) -> bytes:
        model = helper.make_model(
            self._graph,
            ir_version=_IR_VERSION,
            opset_imports=[helper.make_opsetid("", _OPSET)],
            producer_name=EXPORTED_BY,
            producer_version=VERSION,
            doc_string=about,
        )
        helper.set_model_props(model, dict(metadata))
        onnx.checker.check_model(model, full_check=True)
        content: bytes = model.SerializeToString()
        return content

    def _constant(self, value: ArrayLike) -> str:
        array, name = np.asarray(value), f"constant_{len(self._graph.initializer)}"
        dtype = {"f": np.float32, "b": np.bool_}.get(array.dtype.kind, np.int64)
        self._graph.initializer.append(numpy_helper.from_array(array.astype(dtype), name))
        return name


def _described(name: str, dtype: DTypeLike, shape: Sequence[int], about: str) -> onnx.ValueInfoProto:
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, kind, [_BATCH, *shape], about)
