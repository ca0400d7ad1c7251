"""Writes a static graph operator by operator, and runs it under Paddle Inference.

It is written in Paddle's ProgramDesc format because the files that `paddle.jit.save` exports
can't hold oneDNN's 8-bit operators.
"""

import secrets
import struct
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from paddle import Tensor, inference
from paddle.base import core
from paddle.base.proto import framework_pb2

Graph = Callable[[list[Tensor]], list[Tensor]]
Slots = dict[str, list[str]]
SETTERS = {bool: "bool_", int: "int32_", float: "float32_", str: "str_", list: ""}


@dataclass
class Operation:
    kind: str
    inputs: Slots
    outputs: Slots
    options: dict[str, Any]


class Program:
    def __init__(self) -> None:
        self.description = core.ProgramDesc()
        self.block = self.description.block(0)
        # oneDNN's cache is keyed by variable names, and shared by all graphs in the process.
        self.prefix, self.count = secrets.token_hex(4), 0
        self.operations: list[Operation] = []
        self.constants: list[bytes] = []
        self.inputs: list[str] = []
        kinds = core.VarDesc.VarType
        for name, kind in ((b"feed", kinds.FEED_MINIBATCH), (b"fetch", kinds.FETCH_LIST)):
            self.block.var(name).set_type(kind)
            self.block.var(name).set_persistable(True)

    def variable(self, dtype: str = "FP32", shape: Sequence[int] = (-1,)) -> str:
        self.count += 1
        name = f"{self.prefix}{self.count:05}"  # constants are read back in the order of names
        variable = self.block.var(name.encode())
        variable.set_type(core.VarDesc.VarType.DENSE_TENSOR)
        variable.set_dtype(getattr(core.VarDesc.VarType, dtype))
        variable.set_shape(list(shape))
        return name

    def input(self, dtype: str = "FP32") -> str:
        self.inputs.append(self.variable(dtype))
        return self.inputs[-1]

    def constant(self, array: NDArray[Any]) -> str:
        name = self.variable(shape=array.shape)
        self.block.var(name.encode()).set_persistable(True)
        kinds = framework_pb2.VarType
        header = kinds.TensorDesc(data_type=kinds.FP32, dims=array.shape).SerializeToString()
        # A saved tensor: its version, no sequence levels, its version again, header, numbers.
        self.constants += [struct.pack("<IQIi", 0, 0, 0, len(header)), header]
        self.constants.append(array.astype(np.float32, copy=False).tobytes())
        return name

    def add(self, kind: str, inputs: Slots, outputs: Slots, **options: Any) -> None:
        self.operations.append(Operation(kind, inputs, outputs, options))

    def share_buffers(self, kept: set[str]) -> None:
        """A variable that is no longer needed is written again, which saves memory and cache.

        Only an operator of the same kind takes it over, since a buffer remembers its layout.
        """
        last_use = {
            name: index
            for index, operation in enumerate(self.operations)
            for name in chain(*operation.inputs.values(), *operation.outputs.values())
        }
        free: dict[tuple[str, str, Any], list[str]] = defaultdict(list)
        buffers, pools = {name: name for name in kept}, {}
        for index, operation in enumerate(self.operations):
            for slot, names in operation.outputs.items():
                for name in (name for name in names if name not in buffers):
                    form = self.block.var(name.encode()).dtype(), "use_onednn" in operation.options
                    pool = pools[name] = free[operation.kind, slot, form]
                    buffers[name] = pool.pop() if pool else name
            for names in chain(operation.inputs.values(), operation.outputs.values()):
                for name in names:
                    if last_use[name] == index and name in pools:
                        pools.pop(name).append(buffers[name])
            for slots in (operation.inputs, operation.outputs):
                slots.update({s: [buffers.get(n, n) for n in names] for s, names in slots.items()})

    def write(self, operation: Operation) -> None:
        operator = self.block.append_op()
        operator.set_type(operation.kind)
        for slot, names in operation.inputs.items():
            operator.set_input(slot, names)
        for slot, names in operation.outputs.items():
            operator.set_output(slot, names)
        for option, value in operation.options.items():
            getattr(operator, f"_set_{SETTERS[type(value)]}attr")(option, value)
        operator.check_attrs()
        operator._set_bool_attr("@ENABLE_CACHE_RUNTIME_CONTEXT@", True)  # finds its variables once

    def compile(self, outputs: list[str], threads: int) -> Graph:
        """The graph's results live in its own buffers, which its next run overwrites."""
        self.share_buffers({*self.inputs, *outputs})
        for index, name in enumerate(self.inputs):
            self.write(Operation("feed", {"X": ["feed"]}, {"Out": [name]}, {"col": index}))
        for operation in self.operations:
            self.write(operation)
        for index, name in enumerate(outputs):
            self.write(Operation("fetch", {"X": [name]}, {"Out": ["fetch"]}, {"col": index}))
        config = inference.Config()
        config.disable_glog_info()
        config.switch_ir_optim(False)
        config.enable_new_ir(False)
        config.enable_new_executor(False)
        config.enable_onednn()
        # Any limit makes Paddle pack the weights anew for each input shape. Buckets bound it.
        config.set_onednn_cache_capacity(0)
        config.set_cpu_math_library_num_threads(threads)
        with tempfile.TemporaryDirectory() as folder:  # given bytes, Paddle keeps two copies
            program, constants = Path(folder, "program"), Path(folder, "constants")
            program.write_bytes(self.description.serialize_to_string())
            with constants.open("wb") as file:
                file.writelines(self.constants)
            self.constants.clear()
            config.set_model(str(program), str(constants))
            graph: Graph = inference.create_predictor(config).run
        return graph
