from django.db import models
from django.utils import timezone

from cdss.cases.models import Case


class KeptAnswer(models.Model):
    """The answer to a request that came with an Idempotency-Key."""

    # Of the caller, the route and the key.
    digest = models.CharField(max_length=64, primary_key=True)
    request_digest = models.CharField(max_length=64)
    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    status = models.PositiveSmallIntegerField(default=0)
    # Encrypted under the caller's key, which is not stored: an answer may hold a new secret, or a patient's data.
    sealed = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.digest
