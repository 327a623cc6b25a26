"""Turns public Whisper weights, plus our difference from them, into a CTranslate2 model. Imports torch: load late."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from ctranslate2.converters import TransformersConverter
from safetensors.torch import load_file
from transformers import AutoConfig, AutoTokenizer, WhisperFeatureExtractor


def convert(source: Path, difference: Path | None, precision: str, target: Path) -> None:
    config = AutoConfig.from_pretrained(source, trust_remote_code=False)
    if config.model_type != "whisper":
        raise ValueError(f"it is a {config.model_type} model")
    _Converter(source, difference).convert(str(target), quantization=precision, force=True)
    AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(target / "tokenizer.json"))
    extractor = WhisperFeatureExtractor(config.num_mel_bins)  # type: ignore[no-untyped-call]
    np.save(target / "mel_filters.npy", np.ascontiguousarray(extractor.mel_filters.T, np.float32))


def merge(model: torch.nn.Module, difference: Path) -> None:
    """For a parameter P, the file holds either the whole difference `P.delta`, or its factors `P.up` and `P.down`."""
    tensors = {name: tensor.float() for name, tensor in load_file(difference).items()}
    for name in sorted({name.rpartition(".")[0] for name in tensors}):
        parameter = model.get_parameter(name).data
        whole = tensors.get(f"{name}.delta")
        change = tensors[f"{name}.up"] @ tensors[f"{name}.down"] if whole is None else whole
        parameter += change.reshape(parameter.shape)


class _Converter(TransformersConverter):  # type: ignore[misc]
    def __init__(self, source: Path, difference: Path | None) -> None:
        super().__init__(str(source))
        self._difference = difference

    def load_model(self, model_class: Any, model_name_or_path: str, **options: Any) -> Any:
        model = model_class.from_pretrained(model_name_or_path, use_safetensors=True, **options)
        if self._difference:
            merge(model, self._difference)
        return model
