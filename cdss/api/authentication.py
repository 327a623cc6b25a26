from typing import Any

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed

from cdss.accounts.credentials import user_of_bearer


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Any) -> tuple[User, None] | None:
        if "Authorization" not in request.headers:
            return None
        if user := user_of_bearer(request.headers["Authorization"]):
            return user, None
        raise AuthenticationFailed("The token is unknown, expired or revoked. Send it as: Authorization: Bearer TOKEN")

    def authenticate_header(self, request: Any) -> str:
        return "Bearer"


class BearerTokenSchema(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
