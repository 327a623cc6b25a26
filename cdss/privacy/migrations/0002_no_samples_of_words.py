"""PostgreSQL's planner keeps samples of each column's values, which would outlive an erasure."""

from typing import Any

from django.db import migrations

COLUMNS = {
    "cases_utterance": ["text", "first_text", "words"],
    "cases_event": ["body"],
    "cases_recording": ["name", "problem"],
    "integration_identity": ["record_number", "encounter"],
    "review_comment": ["text"],
    "review_followup": ["text"],
    "review_review": ["summary"],
    "review_verdict": ["note"],
}


def keep_no_samples(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        for table, columns in COLUMNS.items():
            for column in columns:
                editor.execute(f'ALTER TABLE {table} ALTER COLUMN "{column}" SET STATISTICS 0')


class Migration(migrations.Migration):
    dependencies = [
        ("privacy", "0001_initial"),
        ("cases", "0003_alter_recording_state"),
        ("integration", "0001_initial"),
        ("review", "0002_playable_uploads"),
    ]
    operations = [migrations.RunPython(keep_no_samples, migrations.RunPython.noop)]
