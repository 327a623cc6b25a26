"""Teaches a Whisper that hears a short, noisy clip to answer as the public one does to 30 s of the same speech, dry."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, kl_div, pad
from tqdm import tqdm

from recognition.adaptation.acoustics import Acoustics
from recognition.adaptation.difference import Difference
from recognition.adaptation.examples import IGNORED, Batch
from recognition.adaptation.whisper import Whisper
from recognition.simulator.sound import RATE

_ENCODER, _DECODER = "model.encoder", "model.decoder"
_FRAME = 320  # samples to a state of the encoder


@dataclass(frozen=True)
class Settings:
    steps: int = 650
    encoder_rank: int = 80
    decoder_rank: int = 24
    encoder_rate: float = 1e-3
    decoder_rate: float = 3e-4
    trust: float = 0.5
    """The share of a label that is the public model's own answer, where that answer is plausible."""
    general_trust: float = 0.9
    states_weight: float = 2.0
    alignment_weight: float = 0.1


def train(base: Path, batches: Iterable[Batch], acoustics: Acoustics, settings: Settings, device: str) -> Difference:
    student, teacher = Whisper(base).to(device), Whisper(base).to(device)
    teacher.network.bfloat16()
    difference = Difference(student.network, {_ENCODER: settings.encoder_rank, _DECODER: settings.decoder_rank})
    rates = {_ENCODER: settings.encoder_rate, _DECODER: settings.decoder_rate}
    groups = [{"params": difference.parameters(prefix), "lr": rate} for prefix, rate in rates.items()]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 40, 1, 1.5 * (1 - step / settings.steps))
    )
    progress = tqdm(range(settings.steps), unit="step", mininterval=10)
    for step, batch in zip(progress, batches, strict=False):
        losses = _losses(student, teacher, batch, acoustics, settings, device)
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        torch.nn.utils.clip_grad_norm_(difference.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 20 == 0:
            progress.set_postfix({name: loss.item() for name, loss in losses.items()}, refresh=False)
    return difference


def _losses(
    student: Whisper, teacher: Whisper, batch: Batch, acoustics: Acoustics, settings: Settings, device: str
) -> dict[str, Tensor]:
    # Found before the batch moves, since on a GPU this would wait for the last step.
    wanted = tuple(index.to(device, non_blocking=True) for index in torch.where(batch.labels != IGNORED))
    dry, lengths, tokens, labels, general = (part.to(device, non_blocking=True) for part in batch)
    heard = _masked(student.features(acoustics.apply(dry, lengths)), lengths)
    clean = teacher.features(pad(dry, (0, 30 * RATE - dry.shape[1])))
    ideal = teacher.encode(clean.bfloat16())
    answers = teacher.logits(ideal, tokens, wanted).softmax(-1)
    with torch.autocast(device, torch.bfloat16):
        encoded = student.encode(heard)
        guesses = student.logits(encoded, tokens, wanted).log_softmax(-1)
        frames = encoded.shape[1]
        looks = kl_div(student.alignment(frames), teacher.alignment(frames), reduction="none", log_target=True)
    spoken = dry.any(1, keepdim=True)
    label = labels[wanted][:, None]
    # Where the public model is wrong on dry speech, as on jargon, figures and silence, only the label counts.
    plausible = (answers.gather(1, label) > 0.1) & spoken[wanted[0]] & (label <= teacher.network.config.eos_token_id)
    trust = torch.where(general[wanted][:, None], settings.general_trust, settings.trust) * plausible
    words = trust * (answers * guesses).sum(1, keepdim=True) + (1 - trust) * guesses.gather(1, label)
    inside = spoken & (torch.arange(frames, device=device) * _FRAME < lengths[:, None])
    distance = 1 - cosine_similarity(encoded.float(), ideal[:, :frames].float(), -1)
    return {
        "words": -words.mean(),
        "states": settings.states_weight * (distance * inside).sum() / inside.sum().clamp(min=1),
        "alignment": settings.alignment_weight * (looks.sum(-1).mean(-1) * spoken)[wanted].mean(),
    }


def _masked(features: Tensor, lengths: Tensor) -> Tensor:
    """Half the clips lose a band of frequencies, so that no voice is learnt by one of its formants."""
    rows, bands, frames = features.shape
    first, width = (torch.rand(rows, 1, 1, device=features.device) for _ in range(2))
    band = torch.arange(bands, device=features.device)[:, None] - first * bands
    inside = torch.arange(frames, device=features.device) * _FRAME / 2 < lengths[:, None, None]
    level = (features * inside).sum((1, 2), keepdim=True) / inside.sum(2, keepdim=True) / bands
    return torch.where((band >= 0) & (band < 24 * width - 12) & inside, level, features)
