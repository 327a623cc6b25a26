"""The full-text index of programme_words. On SQLite, a migration that alters that table must make the triggers again."""

import sqlite3
from typing import Any

from django.db import migrations

ADD = "INSERT INTO programme_search (rowid, text) VALUES (new.summary_id, new.text);"
DROP = "INSERT INTO programme_search (programme_search, rowid, text) VALUES ('delete', old.summary_id, old.text);"
SQLITE = [
    "CREATE VIRTUAL TABLE programme_search USING fts5 (text, content=programme_words, content_rowid=summary_id, tokenize=ascii, columnsize=0)",
    f"CREATE TRIGGER programme_words_added AFTER INSERT ON programme_words BEGIN {ADD} END",
    f"CREATE TRIGGER programme_words_changed AFTER UPDATE ON programme_words BEGIN {DROP} {ADD} END",
    f"CREATE TRIGGER programme_words_deleted AFTER DELETE ON programme_words BEGIN {DROP} END",
]
SECURE_DELETE = "INSERT INTO programme_search (programme_search, rank) VALUES ('secure-delete', 1)"
SECURE_DELETE_SINCE = (3, 42)
POSTGRESQL = [
    "ALTER TABLE programme_words ADD COLUMN vector tsvector GENERATED ALWAYS AS (to_tsvector('simple', text)) STORED",
    "CREATE INDEX programme_search ON programme_words USING gin (vector)",
    # The planner's statistics would otherwise keep samples of the words.
    "ALTER TABLE programme_words ALTER COLUMN vector SET STATISTICS 0, ALTER COLUMN text SET STATISTICS 0",
]


def create(apps: Any, editor: Any) -> None:
    on_sqlite = SQLITE + [SECURE_DELETE] * (sqlite3.sqlite_version_info >= SECURE_DELETE_SINCE)
    for statement in POSTGRESQL if editor.connection.vendor == "postgresql" else on_sqlite:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("programme", "0001_initial")]
    operations = [migrations.RunPython(create)]
