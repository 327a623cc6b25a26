"""The processor time and peak memory of a backup and a restore, at one size and at ten times that.

python -m benchmarks.backup
"""

import os
import subprocess
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path
from uuid import uuid4

from benchmarks.server import CDSS

SIZES = (10, 100)
UTTERANCES, SOUND_S, FRAMES = 200, 120, 30


def fill(cases: int) -> None:
    from cdss.cli.database import open_database

    open_database()
    import numpy as np
    from django.core.files.base import ContentFile
    from django.core.files.storage import default_storage
    from django.utils import timezone

    from cdss.cases.actions.cases import start_case
    from cdss.cases.files import sound
    from cdss.cases.models import Event, Recording, Utterance
    from cdss.privacy import keyring

    for _ in range(cases):
        case = start_case(uuid4(), timezone.now())
        recording = Recording.objects.create(case=case, kind=Recording.Kind.STREAM, length_s=SOUND_S)
        sound.write(recording, 0, np.ones(SOUND_S * sound.SAMPLE_RATE, np.int16))
        for number in range(FRAMES):
            default_storage.save(f"{case.pk}/frames/{number}.jpg", ContentFile(bytes(30_000)))
        words = [{"text": "word", "start": at / 3, "end": at / 2} for at in range(8)]
        rows = Utterance.objects.bulk_create(
            Utterance(case=case, number=at, key=str(at), start=at, end=at, text=str(uuid4()), words=words)
            for at in range(UTTERANCES)
        )
        Event.objects.bulk_create(
            Event(case=case, seq=row.number, command_id=row.key, time=row.end, body=words, utterance=row)
            for row in rows
        )
    keyring.note_backup()


def measure(*arguments: str) -> None:
    with subprocess.Popen([*CDSS, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"cdss {arguments[0]} failed")
    print(
        f"  {arguments[0]}: {used.ru_utime + used.ru_stime:.1f} s of processor, {used.ru_maxrss / 1024:.0f} MiB at most"
    )


def main() -> None:
    for cases in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(CDSS_DATA=f"{folder}/site", CDSS_KEYS=f"{folder}/keys", CDSS_DATABASE_URL="")
            (filling := get_context("spawn").Process(target=fill, args=[cases])).start()
            filling.join()
            print(f"{cases} cases")
            measure("backup", backup := f"{folder}/site.backup")
            os.environ["CDSS_DATA"] = f"{folder}/restored"
            measure("restore", backup)
            print(f"  the file: {Path(backup).stat().st_size / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()
