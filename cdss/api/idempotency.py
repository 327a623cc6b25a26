"""A POST that is sent again with the same Idempotency-Key gets its first answer, and changes nothing."""

import time
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from cryptography.fernet import Fernet
from django.db.models import Q
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac

from cdss.api.errors import refusal
from cdss.api.models import KeptAnswer
from cdss.cases.errors import RefusedError
from cdss.cases.models import Case
from cdss.cases.signals import erasing, words_erased

HEADER = "Idempotency-Key"
LONGEST_KEY = 255
KEPT_FOR = timedelta(hours=24)
# A request that is still unanswered after this long died with its process.
ABANDONED_AFTER = timedelta(minutes=10)
WAITS, WAIT_S = 100, 0.05


def key_of(request: Any) -> str | None:
    key: str = request.headers.get(HEADER, "")
    if len(key.encode("latin-1", "replace").decode(errors="replace")) > LONGEST_KEY:
        raise RefusedError(f"the {HEADER} is longer than the limit of {LONGEST_KEY} characters")
    return key or None


@dataclass(frozen=True)
class Attempt:
    digest: str
    cipher: Fernet

    @classmethod
    def of(cls, user_id: int, path: str, key: str) -> "Attempt":
        name = f"{user_id} {path} {key}"
        return cls(_hmac("name", name).hexdigest(), Fernet(urlsafe_b64encode(_hmac("seal", name).digest())))

    def begin(self, request: HttpRequest) -> HttpResponse | None:
        """None if this request is the first with its key, and so must be carried out."""
        now, asked = timezone.now(), _request_digest(request)
        abandoned = Q(status=None, created_at__lt=now - ABANDONED_AFTER, pk=self.digest)
        KeptAnswer.objects.filter(Q(created_at__lt=now - KEPT_FOR) | abandoned).delete()
        for _ in range(WAITS):
            kept, first = KeptAnswer.objects.get_or_create(pk=self.digest, defaults={"request_digest": asked})
            if first:
                return None
            if kept.request_digest != asked:
                return refusal(409, f"This {HEADER} was already used for another request.")
            if kept.status:
                return self._replay(kept)
            time.sleep(WAIT_S)
        return refusal(409, f"The first request with this {HEADER} is still under way. Send it again later.")

    def end(self, response: HttpResponseBase, case_id: UUID | None) -> None:
        """A request that failed changed nothing, so its key is free again."""
        kept = KeptAnswer.objects.filter(pk=self.digest)
        case = Case.objects.filter(pk=case_id).first() if case_id else None
        if response.status_code >= 300 or not isinstance(response, HttpResponse) or (case_id and not case):
            kept.delete()
        else:
            sealed = self.cipher.encrypt(b"%s\n%s" % (response.get("Content-Type", "").encode(), response.content))
            kept.update(status=response.status_code, sealed=sealed, case=case)

    def _replay(self, kept: KeptAnswer) -> HttpResponse:
        if not kept.sealed:
            return refusal(409, "This request was already carried out. Its answer has since been erased.")
        content_type, _, content = self.cipher.decrypt(bytes(kept.sealed)).partition(b"\n")
        return HttpResponse(content, content_type.decode(), kept.status, headers={"Idempotent-Replayed": "true"})


@receiver([erasing, words_erased])
def forget_answers(case: Case, **_: Any) -> None:
    """An answer that belongs to no one case may still quote this one."""
    KeptAnswer.objects.filter(Q(case=case) | Q(case=None)).update(sealed=b"")


def _request_digest(request: HttpRequest) -> str:
    digest = _hmac("request", request.META.get("QUERY_STRING", ""))
    if request.content_type != "multipart/form-data":
        digest.update(request.body)
        return str(digest.hexdigest())
    # Each sending of a form has another boundary.
    digest.update(request.POST.urlencode().encode())
    for file in request.FILES.values():
        for chunk in file.chunks():  # type: ignore[union-attr]
            digest.update(chunk)
        file.seek(0)  # type: ignore[union-attr]
    return str(digest.hexdigest())


def _hmac(purpose: str, text: str) -> Any:
    return salted_hmac(f"idempotency-{purpose}", text, algorithm="sha256")
