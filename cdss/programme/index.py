"""The full-text index of the transcripts: FTS5 on SQLite, a GIN index on PostgreSQL.

Words are folded here rather than by the database, so that both find the same cases.
"""

import re
import time
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from django.db import connection

from cdss.cases.models import Case
from cdss.privacy import scrubbing
from cdss.programme.models import Summary, Words

# About seven hours of unbroken speech. PostgreSQL cannot index much more in one row.
LARGEST_TEXT_BYTES = 400_000
LONGEST_WORD = 100
PAGES_A_MERGE, PAUSE_S = 200, 0.02


def tokens(text: str) -> list[str]:
    """Runs of letters and digits, without case or accents."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.category(c).startswith("M"))
    return [word[:LONGEST_WORD] for word in re.findall(r"[^\W_]+", text.casefold())]


def update(case: Case) -> None:
    """Under the case's lock, so that words which are being erased cannot come back."""
    if summary := Summary.objects.filter(case=case).values_list("pk", flat=True).first():
        spoken = list(case.utterances.filter(erased=False).values_list("number", "text"))
        lines = [" ".join(tokens(text)) for _, text in spoken]
        kept = bisect_right(list(accumulate(len(line.encode()) + 1 for line in lines)), LARGEST_TEXT_BYTES)
        fields = {"numbers": [number for number, _ in spoken[:kept]], "text": "\n".join(lines[:kept])}
        if not Words.objects.filter(pk=summary, **fields).exists():
            Words.objects.update_or_create(summary_id=summary, defaults=fields)


def scrub() -> None:
    """An index only marks what is deleted. This rewrites it without, while others go on writing."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM programme_words")
            # A vacuum leaves the words themselves in a GIN index, pointing at nothing.
            cursor.execute("REINDEX INDEX CONCURRENTLY programme_search")
            return
        cursor.execute("SELECT 1 FROM programme_search_config WHERE k = 'secure-delete' AND v = 1")
        pages = 0 if cursor.fetchone() else -PAGES_A_MERGE
        while pages:
            # A negative count starts a merge of all segments, and a positive one carries it on.
            before = connection.connection.total_changes
            cursor.execute("INSERT INTO programme_search (programme_search, rank) VALUES ('merge', %s)", [pages])
            pages = PAGES_A_MERGE if connection.connection.total_changes - before > 1 else 0
            time.sleep(PAUSE_S)
    scrubbing.empty_log()
