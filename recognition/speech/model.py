"""Which Whisper to run, and its converted copy among the models."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from safetensors import safe_open

from recognition.errors import ModelUnavailableError
from recognition.hub import REVISIONS, build_once, fetch

CPU_DEFAULT = "openai/whisper-base.en"
GPU_DEFAULT = "openai/whisper-large-v3-turbo"
DIFFERENCE = Path(__file__).parent.parent / "weights" / "whisper.safetensors"


@dataclass(frozen=True)
class Model:
    folder: Path
    adapted: bool


def prepare(name: str, difference: Path | None = DIFFERENCE, precision: str = "int8") -> Model:
    """Fetches and converts a Whisper, the first time. The difference is merged only into the base that it names."""
    if difference and not (difference.is_file() and _base_of(difference) == name):
        difference = None
    label = f"{Path(name).name}{'-adapted' if difference else ''}-{precision}-{_fingerprint(name, difference)}"
    folder = build_once(label, lambda draft: _convert(name, difference, precision, draft))
    return Model(folder, adapted=bool(difference))


def _base_of(difference: Path) -> str:
    with safe_open(difference, "numpy") as file:
        return str(file.metadata()["base"])


def _fingerprint(name: str, difference: Path | None) -> str:
    """Changes whenever the weights do, so that a stale conversion is never used."""
    digest = hashlib.sha256(f"{name}@{REVISIONS.get(name)}".encode())
    for file in sorted(Path(name).expanduser().glob("*.safetensors")):
        digest.update(f"{file.stat().st_size} {file.stat().st_mtime_ns}".encode())
    if difference:
        digest.update(difference.read_bytes())
    return digest.hexdigest()[:12]


def _convert(name: str, difference: Path | None, precision: str, draft: Path) -> None:
    source = fetch(name)
    from recognition.speech.convert import convert

    try:
        convert(source, difference, precision, draft)
    except Exception as error:  # A folder that holds some other model can fail in any way.
        raise ModelUnavailableError(
            f"Could not convert {name}: {error}\nCDSS_WHISPER must name a Whisper model in the form that "
            "Transformers saves, with its tokenizer."
        ) from error
