"""Between NumPy's arrays and Paddle's tensors on the CPU, for code that runs at every step."""

from typing import Any, cast

import numpy as np
import paddle
from numpy.typing import NDArray
from paddle import Tensor

from model.decoding.protocols import Floats


def tensor(array: NDArray[Any]) -> Tensor:
    """A copy. `paddle.to_tensor` and `Tensor(array)` leak some bytes at every call."""
    result = paddle.empty(array.shape, array.dtype)
    view(result)[...] = array
    return result


def view(values: Tensor) -> Floats:
    return cast(Floats, np.from_dlpack(values))
