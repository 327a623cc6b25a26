from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts import audit
from cdss.accounts.access import needs
from cdss.accounts.credentials import new_token, token_of
from cdss.accounts.models import Token
from cdss.accounts.roles import SCOPES, Ability
from cdss.api.paging import PAGING, page_of, paged
from cdss.api.shapes import valid
from cdss.site.forms import LONGEST_TOKEN_DAYS


class TokenSerializer(serializers.ModelSerializer[Token]):
    name = serializers.CharField(source="user.first_name", max_length=150)
    scopes = serializers.ListField(
        child=serializers.ChoiceField([scope.value for scope in SCOPES]),
        required=False,
        min_length=1,
        help_text="By default it feeds, reads and exports cases.",
    )
    days = serializers.IntegerField(
        min_value=1, max_value=LONGEST_TOKEN_DAYS, required=False, write_only=True, help_text="Until it expires."
    )
    used_at = serializers.DateTimeField(
        source="user.last_login", read_only=True, allow_null=True, help_text="To within an hour."
    )

    class Meta:
        model = Token
        fields = ["id", "name", "scopes", "bay", "days", "created_at", "expires_at", "used_at"]
        read_only_fields = ["expires_at"]


class NewTokenSerializer(serializers.Serializer[object]):
    token = TokenSerializer()
    secret = serializers.CharField(help_text="It is shown this once.")


@needs(Ability.MANAGE_PEOPLE)
class Tokens(APIView):
    @extend_schema(parameters=PAGING, responses=page_of(TokenSerializer), operation_id="tokens_list")
    def get(self, request: Request) -> Response:
        """The API tokens, without their secrets."""
        return paged(request, Token.objects.select_related("user"), "id", TokenSerializer)

    @extend_schema(request=TokenSerializer, responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token. With a bay, it reaches only that bay's current case."""
        fields = valid(TokenSerializer, request.data)
        name, bay = fields["user"]["first_name"], fields.get("bay")
        secret = new_token(name, fields.get("scopes", ()), fields.get("days"), bay and bay.pk)
        audit.describe(request, f"Made the token {name}")
        return Response(NewTokenSerializer({"token": token_of(secret), "secret": secret}).data, 201)


@needs(Ability.MANAGE_PEOPLE)
class OneToken(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token. Its sockets close within a few seconds."""
        token = get_object_or_404(Token, pk=token_id)
        token.user.delete()
        audit.describe(request, f"Revoked the token {token}")
        return Response(status=204)
