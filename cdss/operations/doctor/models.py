"""The models' files and the GPU. No model is fetched or loaded."""

import os
import shutil
import subprocess
from pathlib import Path

from cdss.cases.models import Site
from cdss.operations.checks import State, Verdict
from cdss.teaching.models import SiteModel
from recognition import hub
from recognition.speech.model import CPU_DEFAULT, GPU_DEFAULT
from recognition.understanding.design import Design

CARDS = ["nvidia-smi", "--query-gpu=name,memory.free", "--format=csv,noheader"]


def fetched() -> Verdict:
    if (own := os.environ.get("CDSS_UNDERSTANDING")) and not Path(own).expanduser().is_file():
        return Verdict(State.FAILED, f"CDSS_UNDERSTANDING is {own}, which is not a file.", "Correct it, or unset it.")
    whispers = [name] if (name := os.environ.get("CDSS_WHISPER")) else [CPU_DEFAULT, GPU_DEFAULT]
    if missing := [names[0] for names in ([Design().base], whispers) if not any(map(_is_here, names))]:
        remedy = "Run `cdss models`. With no network, run it elsewhere, copy its folder and name that in CDSS_MODELS."
        return Verdict(State.FAILED, f"{hub.models_folder()} lacks {' and '.join(missing)}.", remedy)
    return Verdict(State.OK, f"The speech and text models are in {hub.models_folder()}.")


def taught() -> Verdict:
    if not (name := Site.objects.values_list("text_model", flat=True).first()):
        return Verdict(State.OK, "The standard model is in use.")
    model = SiteModel.objects.get(pk=name)
    if model.digest_of_files() != model.digest:
        remedy = "Go back to the standard model under Models, or restore a backup."
        return Verdict(State.FAILED, f"The files of {model} are missing or altered, in {model.folder}.", remedy)
    return Verdict(State.OK, f"{model} is in use, and its files are whole.")


def gpu() -> Verdict:
    if not shutil.which(CARDS[0]):
        return Verdict(State.OK, "There is none here, so recognition runs on the processor.")
    cards = subprocess.run(CARDS, capture_output=True, text=True, check=True).stdout.strip().splitlines()
    from recognition.speech.device import has_cuda

    if not has_cuda():
        remedy = "Install the extra named gpu, and check CUDA_VISIBLE_DEVICES."
        return Verdict(State.WARNING, f"There is a GPU ({cards[0]} free), but recognition cannot use it.", remedy)
    return Verdict(State.OK, f"{' free; '.join(cards)} free.")


def _is_here(name: str) -> bool:
    """As its own folder, as fetched, or for Whisper as converted."""
    patterns = (f"{name.replace('/', '--')}--*/*.safetensors", f"{Path(name).name}-*/model.bin")
    found = [
        path for pattern in patterns for path in hub.models_folder().glob(pattern) if path.parent.suffix != ".draft"
    ]
    return any(os.access(path, os.R_OK) for path in (*found, *Path(name).expanduser().glob("*.safetensors")))
