"""Pretrained models: fetched once from Hugging Face into one folder, which an offline site can copy."""

import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from recognition.errors import ModelUnavailableError

REVISIONS = {
    "microsoft/resnet-18": "65a5785d9156231087c481e0c7dd33a5ff6f7e3e",
    "openai/whisper-tiny.en": "87c7102498dcde7456f24cfd30239ca606ed9063",
    "openai/whisper-base.en": "911407f4214e0e1d82085af863093ec0b66f9cd6",
    "openai/whisper-small.en": "e8727524f962ee844a7319d92be39ac1bd25655a",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-large-v3-turbo": "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
}
# Configuration, tokenizer and weights: never code, never a pickle.
_WANTED = ["*.json", "*.txt", "model.safetensors", "model-*.safetensors"]


def models_folder() -> Path:
    return Path(os.environ.get("CDSS_MODELS") or user_cache_path("cdss") / "models").expanduser()


def fetch(name: str) -> Path:
    """The local folder of a model, given its Hugging Face name or its folder. Only the first call uses the network."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return _checked(folder, name)
    revision = REVISIONS.get(name, "main")
    return build_once(f"{name.replace('/', '--')}--{revision[:12]}", lambda draft: _download(name, revision, draft))


def build_once(name: str, build: Callable[[Path], None]) -> Path:
    """The folder of this name among the models. `build` fills a draft, so that no process ever sees half of it."""
    folder = models_folder() / name
    if folder.is_dir():
        return folder
    draft = folder.with_name(f"{name}.draft")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{name}.lock")):
            if not folder.is_dir():
                build(draft)
                draft.rename(folder)
    except OSError as error:
        raise ModelUnavailableError(
            f"Could not store a model in {folder.parent}: {error}. Set CDSS_MODELS to a writable folder with room."
        ) from error
    return folder


def _download(name: str, revision: str, draft: Path) -> None:
    # Imported late: it is slow, and it reads this setting on import.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(name, revision=revision, local_dir=draft, allow_patterns=_WANTED)
    except Exception as error:  # The hub raises errors of its own, of its HTTP client and of the disk.
        raise ModelUnavailableError(
            f"Could not fetch the model {name}, which is not a folder here either: {error}\n"
            "Check the name and the connection to huggingface.co. On a site with no network, fetch the models on "
            "another machine, copy their folder here and set CDSS_MODELS to it."
        ) from error
    _checked(draft, name)


def _checked(folder: Path, name: str) -> Path:
    if not (folder / "config.json").is_file() or not any(folder.glob("*.safetensors")):
        raise ModelUnavailableError(
            f"The model {name} lacks config.json or weights in safetensors form. Name a model that has both."
        )
    return folder
