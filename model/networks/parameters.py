"""Weights as Paddle's eager code needs them."""

import paddle
from paddle import Tensor
from paddle.base.framework import EagerParamBase

from model.decoding.protocols import Floats


def as_parameters(weights: dict[str, Floats], training: bool) -> dict[str, Tensor]:
    return {
        name: EagerParamBase.from_tensor(paddle.to_tensor(array), name=name, trainable=training)
        for name, array in weights.items()
    }
