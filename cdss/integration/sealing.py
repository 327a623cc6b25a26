"""Secrets that must be sent again cannot be hashed. They are encrypted, so a copy of the database gives none away."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from cdss.cases.errors import RefusedError


def seal(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str) -> str:
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        raise RefusedError("The stored secret cannot be read, as the server's key has changed. Set it again.") from None


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("integration-secrets", "", algorithm="sha256").digest()))
