"""Rewrites a Whisper checkpoint for CTranslate2, whose own converter would need PyTorch."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec  # type: ignore[import-untyped]
from filelock import FileLock
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

FILES = ["config.json", "generation_config.json", "model.safetensors", "tokenizer.json"]


def converted(name: str, models: Path) -> Path:
    """The folder under `models` that holds the Hugging Face model `name`, made on first use."""
    folder = models / name
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            source = Path(snapshot_download(name, allow_patterns=FILES))
            draft = Path(tempfile.mkdtemp(dir=folder.parent))  # half a model must never be found
            _specification(source).save(str(draft))
            shutil.copy(source / "tokenizer.json", draft)
            draft.rename(folder)
    return folder


def _specification(source: Path) -> Any:
    shape = json.loads((source / "config.json").read_bytes())
    decoding = json.loads((source / "generation_config.json").read_bytes())
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))

    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    _Checkpoint(source / "model.safetensors").fill(spec)
    spec.register_vocabulary([tokenizer.id_to_token(n) for n in range(shape["vocab_size"])])
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(decoding["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    return spec


class _Checkpoint:
    def __init__(self, path: Path) -> None:
        self._tensors = {name.removeprefix("model."): t for name, t in load_file(path).items()}

    def fill(self, spec: Any) -> None:
        self._stack(spec.encoder, "encoder")
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")

        self._stack(spec.decoder, "decoder")
        tokens = self._tensors["decoder.embed_tokens.weight"]
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = tokens
        for n, layer in enumerate(spec.decoder.layer):
            self._attention(layer.attention, f"decoder.layers.{n}.encoder_attn", "q", "kv")

    def _stack(self, stack: Any, name: str) -> None:
        stack.position_encodings.encodings = self._tensors[f"{name}.embed_positions.weight"]
        self._norm(stack.layer_norm, f"{name}.layer_norm")
        for n, layer in enumerate(stack.layer):
            self._attention(layer.self_attention, f"{name}.layers.{n}.self_attn", "qkv")
            self._norm(layer.ffn.layer_norm, f"{name}.layers.{n}.final_layer_norm")
            self._linear(layer.ffn.linear_0, f"{name}.layers.{n}.fc1")
            self._linear(layer.ffn.linear_1, f"{name}.layers.{n}.fc2")

    def _attention(self, attention: Any, name: str, *groups: str) -> None:
        """CTranslate2 keeps each group of projections, such as "kv", as one matrix."""
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(attention.linear, [*groups, ["out"]], strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in group))

    def _linear(self, linear: Any, *names: str) -> None:
        weights = [self._tensors[f"{name}.weight"] for name in names]
        no_bias = np.zeros(len(weights[0]), np.float32)  # the keys have none
        linear.weight = np.concatenate(weights)
        linear.bias = np.concatenate([self._tensors.get(f"{n}.bias", no_bias) for n in names])

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]
