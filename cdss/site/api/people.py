from django.contrib.auth.validators import UnicodeUsernameValidator
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts import audit, oidc, people
from cdss.accounts.access import Access, needs
from cdss.accounts.models import Person, Provider
from cdss.accounts.roles import Ability
from cdss.api.paging import PAGING, page_of, paged
from cdss.api.shapes import valid
from cdss.site.forms import ROLES, ProviderForm
from cdss.site.links import whole_link


class CallerSerializer(serializers.Serializer[Access]):
    name = serializers.CharField()
    role = serializers.CharField()
    abilities = serializers.ListField(child=serializers.CharField())
    bay = serializers.IntegerField(source="bay_id", allow_null=True)


class NewPersonSerializer(serializers.Serializer[object]):
    name = serializers.CharField(max_length=150)
    username = serializers.CharField(max_length=150, validators=[UnicodeUsernameValidator()])
    role = serializers.ChoiceField(ROLES)


class PersonSerializer(serializers.Serializer[Person]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(source="user.first_name", read_only=True)
    username = serializers.CharField(source="user.username", read_only=True)
    role = serializers.ChoiceField(ROLES)
    active = serializers.BooleanField(source="user.is_active")
    external = serializers.BooleanField(read_only=True, help_text="Signs in at the identity provider.")
    signed_in_at = serializers.DateTimeField(source="user.last_login", read_only=True, allow_null=True)


class InvitationSerializer(serializers.Serializer[object]):
    person = PersonSerializer()
    link = serializers.CharField(help_text="At this link the person chooses a password. It works once, for 24 hours.")


class ProviderSerializer(serializers.ModelSerializer[Provider]):
    class Meta:
        model = Provider
        fields = ProviderForm.Meta.fields
        extra_kwargs = {"client_secret": {"write_only": True}}


@needs(Ability.SIGNED_IN)
class Caller(APIView):
    @extend_schema(responses=CallerSerializer)
    def get(self, request: Request) -> Response:
        """Who is calling, and what they may do."""
        caller = CallerSerializer(Access.of(request.user)).data
        return Response(caller | {"abilities": sorted(caller["abilities"])})


@needs(Ability.MANAGE_PEOPLE)
class People(APIView):
    @extend_schema(parameters=PAGING, responses=page_of(PersonSerializer), operation_id="people_list")
    def get(self, request: Request) -> Response:
        """Everybody who has an account."""
        return paged(request, Person.objects.select_related("user"), "id", PersonSerializer)

    @extend_schema(request=NewPersonSerializer, responses={201: InvitationSerializer})
    def post(self, request: Request) -> Response:
        """Add a person with a local account."""
        person = people.add(**valid(NewPersonSerializer, request.data))
        audit.describe(request, f"Added {person.standing}")
        return _invitation(request, person)


@needs(Ability.MANAGE_PEOPLE)
class OnePerson(APIView):
    @extend_schema(responses=PersonSerializer)
    def get(self, request: Request, person_id: int) -> Response:
        """One person."""
        return Response(PersonSerializer(get_object_or_404(Person, pk=person_id)).data)

    @extend_schema(request=PersonSerializer, responses=PersonSerializer)
    def put(self, request: Request, person_id: int) -> Response:
        """Change a role, or take access away, which ends the person's sessions and closes their sockets."""
        person, fields = get_object_or_404(Person, pk=person_id), valid(PersonSerializer, request.data)
        people.change(person, fields["role"], fields["user"]["is_active"])
        audit.describe(request, f"Changed {person.standing}")
        return Response(PersonSerializer(person).data)


@needs(Ability.MANAGE_PEOPLE)
class Invitation(APIView):
    @extend_schema(request=None, responses={201: InvitationSerializer})
    def post(self, request: Request, person_id: int) -> Response:
        """Make a new sign-in link. The person's password and sessions stop working."""
        person = get_object_or_404(Person, pk=person_id)
        audit.describe(request, f"Made a sign-in link for {person}")
        return _invitation(request, person)


class IdentityProvider(APIView):
    @needs(Ability.MANAGE_PEOPLE)
    @extend_schema(responses=ProviderSerializer)
    def get(self, request: Request) -> Response:
        """The OpenID Connect provider, without its secret."""
        if not (provider := Provider.objects.first()):
            raise Http404("No identity provider is set.")
        return Response(ProviderSerializer(provider).data)

    @needs(Ability.MANAGE_PEOPLE, what="Set the identity provider")
    @extend_schema(request=ProviderSerializer, responses=ProviderSerializer)
    def put(self, request: Request) -> Response:
        """Set the provider, which must answer. A change that could take a role away signs its people out."""
        oidc.save(provider := Provider(**valid(ProviderSerializer, request.data)))
        return Response(ProviderSerializer(provider).data)

    @needs(Ability.MANAGE_PEOPLE, what="Removed the identity provider")
    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Stop using the provider, and sign its people out."""
        oidc.remove()
        return Response(status=204)


def _invitation(request: Request, person: Person) -> Response:
    link = whole_link(request, people.invite(person))
    return Response(InvitationSerializer({"person": person, "link": link}).data, 201)
