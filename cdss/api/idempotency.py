"""A POST that is sent again with the same Idempotency-Key gets its first answer, and changes nothing."""

from base64 import urlsafe_b64encode
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from cryptography.fernet import Fernet
from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from cdss.api.errors import refusal
from cdss.api.limits import UPLOAD_PATH
from cdss.api.models import KeptAnswer
from cdss.cases.errors import RefusedError
from cdss.cases.models import Case
from cdss.cases.signals import erasing, words_erased

HEADER = "Idempotency-Key"
LONGEST_KEY = 255
KEPT_FOR = timedelta(hours=24)
ATTEMPT = "cdss.attempt"


def key_of(request: Any) -> str | None:
    key: str = request.headers.get(HEADER, "")
    if len(key.encode("latin-1", "replace").decode(errors="replace")) > LONGEST_KEY:
        raise RefusedError(f"the {HEADER} is longer than the limit of {LONGEST_KEY} characters")
    return key or None


def id_for(request: Any) -> UUID:
    """An id for what the request makes, which is the same whenever it is sent with its key."""
    attempt = request.META.get(ATTEMPT)
    return UUID(bytes=_hmac("id", attempt.digest + attempt.asked).digest()[:16], version=4) if attempt else uuid4()


@dataclass(frozen=True)
class Attempt:
    digest: str
    asked: str
    cipher: Fernet

    @classmethod
    def of(cls, request: HttpRequest, user_id: int, key: str) -> "Attempt":
        name = f"{user_id} {request.path} {key}"
        cipher = Fernet(urlsafe_b64encode(_hmac("seal", name).digest()))
        return cls(_hmac("name", name).hexdigest(), _request_digest(request), cipher)

    def answer(self, request: HttpRequest, work: Callable[[], HttpResponse]) -> HttpResponse:
        """The answer stands or falls with the work, so a request that dies leaves nothing, and its key is free."""
        KeptAnswer.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        if kept := KeptAnswer.objects.filter(pk=self.digest).first():
            return self._replay(kept)
        request.META[ATTEMPT] = self
        # No lock may be held while a file is stored. So an upload comes first, and is itself harmless to repeat.
        stored = work() if _carries_files(request) else None
        with transaction.atomic():
            # A second request with this key waits here until the first has ended.
            kept, first = KeptAnswer.objects.get_or_create(pk=self.digest, defaults={"request_digest": self.asked})
            if not first:
                return self._replay(kept)
            response = stored or work()
            if response.status_code < 300:
                self._keep(kept, request, response)
            else:
                transaction.set_rollback(True)
            return response

    def _keep(self, kept: KeptAnswer, request: HttpRequest, response: HttpResponse) -> None:
        named = request.resolver_match.kwargs if request.resolver_match else {}
        kept.case_id = named.get("case_id") or request.META.get("cdss.case_id")
        if kept.case_id and not Case.objects.filter(pk=kept.case_id).exists():
            kept.delete()
            return
        kept.status = response.status_code
        kept.sealed = self.cipher.encrypt(b"%s\n%s" % (response.get("Content-Type", "").encode(), response.content))
        kept.save()

    def _replay(self, kept: KeptAnswer) -> HttpResponse:
        if kept.request_digest != self.asked:
            return refusal(409, f"This {HEADER} was already used for another request.")
        if not kept.sealed:
            return refusal(409, "This request was already carried out. Its answer has since been erased.")
        content_type, _, content = self.cipher.decrypt(bytes(kept.sealed)).partition(b"\n")
        return HttpResponse(content, content_type.decode(), kept.status, headers={"Idempotent-Replayed": "true"})


@receiver([erasing, words_erased])
def forget_answers(case: Case, **_: Any) -> None:
    """An answer that belongs to no one case may still quote this one."""
    KeptAnswer.objects.filter(Q(case=case) | Q(case=None)).update(sealed=b"")


def _carries_files(request: HttpRequest) -> bool:
    return request.content_type == "multipart/form-data" and bool(UPLOAD_PATH.fullmatch(request.path))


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
