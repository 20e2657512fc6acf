"""The model as ONNX: a spectrogram, the first layers of Whisper tiny's encoder, and a head."""

from typing import Any

import numpy as np
import onnx
from faster_whisper.feature_extractor import FeatureExtractor
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from .audio import RATE

LAYERS, WIDTH, HEADS = 2, 384, 6
WINDOW, HOP = 400, 160
# Only what a phone line carries, 160 to 3,680 Hz, so that the kind of line makes no difference.
BINS = np.arange(4, 93)
# The spectrogram counts down from its own peak, so that the level makes none either.
RANGE_BELS = 6
MAX_POSITIONS = 64

Weights = dict[str, Any]


class Graph:
    """Builds a graph from `audio`, which is a batch of mono samples from -1 to 1."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        checkpoint = load_file(hf_hub_download("openai/whisper-tiny", "model.safetensors"))
        self._whisper = {name.removeprefix("model.encoder."): t for name, t in checkpoint.items()}

    def features(self) -> str:
        """One vector for each 20 ms."""
        x = self._spectrogram()
        for name, stride in ("conv1", 1), ("conv2", 2):
            weight = self._in_bytes(self._whisper[f"{name}.weight"], axis=0)
            bias = self._whisper[f"{name}.bias"]
            x = self.op("Gelu", self._convolved(x, weight, bias, stride=stride, pads=(1, 1)))
        x = self.op("Transpose", x, perm=[0, 2, 1])
        positions = self._whisper["embed_positions.weight"][:MAX_POSITIONS]
        count = self.op("Shape", x, start=1, end=2)
        x = self.op("Add", x, self.op("Slice", positions, [0], count, [0]))
        for layer in range(LAYERS):
            x = self.op("Add", x, self._attention(x, f"layers.{layer}.self_attn"))
            x = self.op("Add", x, self._feed_forward(x, f"layers.{layer}"))
        return self.op("LayerNormalization", x, np.ones(WIDTH), np.zeros(WIDTH))

    def probabilities(self, head: Weights) -> str:
        """The same sums as `head.logits`."""
        x = self.op("Relu", self._dense(self.features(), *head["each"]))
        pooled = [self.op(name, x, [1], keepdims=0) for name in ("ReduceMean", "ReduceMax")]
        x = self.op("Relu", self._dense(self.op("Concat", *pooled, axis=1), *head["all"]))
        return self.op("Softmax", self._dense(x, *head["classes"]))

    def saved(self, output: str, rank: int) -> bytes:
        self._nodes.append(helper.make_node("Identity", [output], ["output"]))
        audio = helper.make_tensor_value_info("audio", TensorProto.FLOAT, ["batch", "samples"])
        result = helper.make_tensor_value_info("output", TensorProto.FLOAT, [None] * rank)
        graph = helper.make_graph(self._nodes, "ears", [audio], [result], self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        return bytes(model.SerializeToString())

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(np.asarray(x)) for x in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _spectrogram(self) -> str:
        angles = 2 * np.pi * np.outer(BINS, np.arange(WINDOW)) / WINDOW
        waves = np.concatenate([np.cos(angles), np.sin(angles)]) * np.hanning(WINDOW + 1)[:-1]
        mel = np.tile(FeatureExtractor.get_mel_filters(RATE, WINDOW, 80)[:, BINS], 2)
        x = self.op("Unsqueeze", "audio", [1])
        x = self._convolved(x, waves[:, None], stride=HOP, pads=(WINDOW // 2, 0))
        x = self.op("MatMul", mel, self.op("Mul", x, x))
        x = self.op("Div", self.op("Log", self.op("Add", x, 1e-14)), np.log(10))
        x = self.op("Sub", x, self.op("ReduceMax", x, [1, 2]))
        # Whisper's own scale, for a sound of ordinary loudness.
        return self.op("Add", self.op("Div", self.op("Clip", x, -1.0 * RANGE_BELS), 4.0), 1.0)

    def _convolved(self, *inputs: Any, stride: int, pads: tuple[int, int]) -> str:
        return self.op("Conv", *inputs, strides=[stride], pads=pads, dilations=[1])

    def _attention(self, x: str, name: str) -> str:
        x = self._norm(x, f"{name}_layer_norm")

        def split(part: str, order: list[int]) -> str:
            heads = self.op("Reshape", self._linear(x, f"{name}.{part}_proj"), [0, 0, HEADS, -1])
            return self.op("Transpose", heads, perm=order)

        scores = self.op("MatMul", split("q", [0, 2, 1, 3]), split("k", [0, 2, 3, 1]))
        shares = self.op("Softmax", self.op("Mul", scores, (WIDTH / HEADS) ** -0.5))
        mixed = self.op("MatMul", shares, split("v", [0, 2, 1, 3]))
        mixed = self.op("Reshape", self.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, WIDTH])
        return self._linear(mixed, f"{name}.out_proj")

    def _feed_forward(self, x: str, name: str) -> str:
        x = self._linear(self._norm(x, f"{name}.final_layer_norm"), f"{name}.fc1")
        return self._linear(self.op("Gelu", x), f"{name}.fc2")

    def _norm(self, x: str, name: str) -> str:
        scale, bias = (self._whisper[f"{name}.{part}"] for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, bias)

    def _linear(self, x: str, name: str) -> str:
        weight = self._whisper[f"{name}.weight"].T
        return self._dense(x, weight, self._whisper.get(f"{name}.bias", np.zeros(WIDTH)))

    def _dense(self, x: str, weight: Any, bias: Any) -> str:
        return self.op(
            "Add", self.op("MatMul", x, self._in_bytes(np.asarray(weight), axis=1)), bias
        )

    def _in_bytes(self, weight: Any, axis: int) -> str:
        """Stores a weight in one byte. The runtime widens it again as it loads the model."""
        others = tuple(other for other in range(weight.ndim) if other != axis)
        scale = np.abs(weight).max(axis=others, keepdims=True) / 127 + 1e-12
        stored = np.round(weight / scale).astype(np.int8)
        return self.op("Mul", self.op("Cast", stored, to=TensorProto.FLOAT), scale)

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        value = value.astype(np.float32) if value.dtype.kind == "f" else value
        self._constants.append(numpy_helper.from_array(value, name))
        return name
