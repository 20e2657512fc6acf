"""The model as ONNX: the encoder of Moonshine tiny, in 8-bit arithmetic, and the heads."""

from functools import partial, reduce
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper

ENCODER = "onnx-community/moonshine-tiny-ONNX", "onnx/encoder_model.onnx"
LAYERS, WIDTH, HEADS = 6, 288, 8
# How many of a head's dimensions turn with the position, and for how many steps of 24 ms.
TURNING, MAX_STEPS = 32, 256
# Every sound is brought to this level, so that its own makes no difference.
RMS = 0.06
# The sums of larger weights can overflow on a processor without VNNI.
LARGEST_WEIGHT = 63
# How many steps in a row the head sees at once.
NEIGHBOURS = 4
END = np.iinfo(np.int32).max

Weights = dict[str, Any]


class Graph:
    """Builds a graph from `audio`, which is one row of mono samples from -1 to 1."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        encoder = onnx.load(hf_hub_download(*ENCODER)).graph
        self._weights = {t.name: numpy_helper.to_array(t) for t in encoder.initializer}
        # The export left some weights with no name but that of the node which uses them.
        for node in encoder.node:
            if len(node.input) > 1 and node.input[1] in self._weights:
                self._weights[node.name] = self._weights[node.input[1]]

    def features(self) -> str:
        """The encoder's output, which has one vector for each 24 ms."""
        x = self._steps()
        angles = np.outer(np.arange(MAX_STEPS), 1e4 ** -(np.arange(0, TURNING, 2) / TURNING))
        angles = np.pad(angles.repeat(2, axis=1), [(0, 0), (0, WIDTH // HEADS - TURNING)])
        count = self.op("Shape", x, end=1)
        turns = [self.op("Slice", wave(angles), [0], count, [0]) for wave in (np.cos, np.sin)]
        for layer in range(LAYERS):
            x = self.op("Add", x, self._attention(x, layer, *turns))
            x = self.op("Add", x, self._feed_forward(x, layer))
        return self._norm(x, np.ones(WIDTH))

    def probabilities(self, heads: list[Weights]) -> str:
        features = self.features()
        logits = (self._logits(head, features) for head in heads)
        return self.op("Softmax", reduce(partial(self.op, "Add"), logits))

    def saved(self, output: str) -> bytes:
        self._nodes.append(helper.make_node("Identity", [output], ["output"]))
        audio = helper.make_tensor_value_info("audio", TensorProto.FLOAT, [1, "samples"])
        result = helper.make_tensor_value_info("output", TensorProto.FLOAT, [None, None])
        graph = helper.make_graph(self._nodes, "ears", [audio], [result], self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        return bytes(model.SerializeToString())

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(np.asarray(x)) for x in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _logits(self, head: Weights, features: str) -> str:
        """The same steps as `head.logits`, for one look."""

        def dense(x: str, name: str) -> str:
            return self.op("Add", self.op("MatMul", x, head[name][0]), head[name][1])

        x = self.op("Relu", dense(features, "each"))
        x = self.op("Relu", dense(self._windows(x, NEIGHBOURS, 1), "near"))
        x = self.op("Concat", self.op("ReduceMean", x, [0]), self.op("ReduceMax", x, [0]), axis=1)
        return dense(self.op("Relu", dense(x, "all")), "classes")

    def _steps(self) -> str:
        power = self.op("ReduceMean", self.op("Mul", "audio", "audio"))
        x = self.op(
            "Mul", "audio", self.op("Div", RMS, self.op("Sqrt", self.op("Add", power, 1e-12)))
        )
        x = self.op("Unsqueeze", x, [1])
        x = self.op(
            "Conv", x, self._weights["conv1.weight"], strides=[64], pads=[0, 0], dilations=[1]
        )
        x = self.op("Tanh", x)
        x = self.op("Sub", x, self.op("ReduceMean", x))
        power = self.op("ReduceMean", self.op("Mul", x, x))
        x = self.op("Div", x, self.op("Sqrt", self.op("Add", power, 1e-5)))
        x = self.op("Mul", x, self._weights["/groupnorm/Mul"])
        x = self.op("Add", x, self._weights["/groupnorm/Add"])
        x = self.op("Transpose", self.op("Reshape", x, [WIDTH, -1]), perm=[1, 0])
        # A few of the last one's inputs are so large that bytes would lose the others.
        for name, stride, product in ("conv2", 3, self._dense), ("conv3", 2, self._exact):
            weight = self._weights[f"{name}.weight"].T
            x = product(self._windows(x, len(weight), stride), np.concatenate(weight))
            x = self.op("Gelu", self.op("Add", x, self._weights[f"{name}.bias"]))
        return x

    def _windows(self, x: str, size: int, stride: int) -> str:
        """Lays neighbouring steps side by side, which makes a convolution a product."""
        ends = [*range(1 - size, 0), END]
        parts = (self.op("Slice", x, [at], [end], [0], [stride]) for at, end in enumerate(ends))
        # The runtime joins along the first axis far faster than along any other.
        stacked = self.op("Concat", *(self.op("Unsqueeze", part, [0]) for part in parts), axis=0)
        return self.op("Reshape", self.op("Transpose", stacked, perm=[1, 0, 2]), [0, -1])

    def _split(self, x: str, at: int) -> tuple[str, str]:
        return self.op("Slice", x, [0], [at], [0]), self.op("Slice", x, [at], [END], [0])

    def _attention(self, x: str, layer: int, cos: str, sin: str) -> str:
        def weight(part: str) -> Any:
            return self._weights[f"/layers.{layer}/self_attn/{part}/MatMul"]

        size = WIDTH // HEADS
        x = self._norm(x, self._weights[f"layers.{layer}.input_layernorm.weight"])
        x = self._dense(
            x, np.hstack([weight("q_proj") / size**0.5, weight("k_proj"), weight("v_proj")])
        )
        x = self.op("Transpose", self.op("Reshape", x, [-1, 3 * HEADS, size]), perm=[1, 0, 2])
        qk, v = self._split(x, 2 * HEADS)
        quarter_turn = np.kron(np.eye(size // 2), [[0, 1], [-1, 0]])
        turned = self.op("Mul", self.op("MatMul", qk, quarter_turn), sin)
        qk = self.op("Add", self.op("Mul", qk, cos), turned)
        q, k = self._split(qk, HEADS)
        shares = self.op("Softmax", self.op("MatMul", q, self.op("Transpose", k, perm=[0, 2, 1])))
        mixed = self.op("Transpose", self.op("MatMul", shares, v), perm=[1, 0, 2])
        return self._dense(self.op("Reshape", mixed, [-1, WIDTH]), weight("dense"))

    def _feed_forward(self, x: str, layer: int) -> str:
        def linear(x: str, part: str) -> str:
            product = self._dense(x, self._weights[f"/layers.{layer}/mlp/{part}/MatMul"])
            return self.op("Add", product, self._weights[f"layers.{layer}.mlp.{part}.bias"])

        x = self._norm(x, self._weights[f"layers.{layer}.post_attention_layernorm.weight"])
        return linear(self.op("Gelu", linear(x, "fc1")), "fc2")

    def _norm(self, x: str, scale: Any) -> str:
        return self.op("LayerNormalization", x, scale, np.zeros(WIDTH))

    def _dense(self, x: str, weight: Any) -> str:
        """A product in integers, with a scale for the input and one for each column."""
        scales = np.abs(weight).max(axis=0) / LARGEST_WEIGHT + 1e-12
        stored = np.round(weight / scales).astype(np.int8)
        rounded, scale, zero = (f"{part}{len(self._nodes)}" for part in ("bytes", "scale", "zero"))
        self._nodes.append(helper.make_node("DynamicQuantizeLinear", [x], [rounded, scale, zero]))
        product = self.op("MatMulInteger", rounded, stored, zero, np.int8(0))
        product = self.op("Cast", product, to=TensorProto.FLOAT)
        return self.op("Mul", product, self.op("Mul", scale, scales))

    def _exact(self, x: str, weight: Any) -> str:
        """A product in floats. The runtime widens the weights as it loads the model."""
        widened = self.op("Cast", np.asarray(weight, np.float16), to=TensorProto.FLOAT)
        return self.op("MatMul", x, widened)

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        value = value.astype(np.float32) if value.dtype.kind == "f" else value
        self._constants.append(numpy_helper.from_array(value, name))
        return name
