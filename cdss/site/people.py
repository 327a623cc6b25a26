"""The pages of people, tokens and the identity provider."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cdss.accounts import audit, oidc, people
from cdss.accounts.access import needs
from cdss.accounts.credentials import new_token
from cdss.accounts.models import Person, Provider, Token
from cdss.accounts.roles import Ability
from cdss.site.forms import NewPersonForm, PersonForm, ProviderForm, TokenForm, refusals_on, sent
from cdss.site.links import whole_link


@needs(Ability.MANAGE_PEOPLE)
def everybody(request: HttpRequest) -> HttpResponse:
    form = NewPersonForm(sent(request))
    if form.is_valid():
        with refusals_on(form):
            person = people.add(**form.cleaned_data)
            audit.describe(request, f"Added {person.standing}")
            return _invitation(request, person)
    context = {"form": form, "people": Person.objects.select_related("user")}
    return render(request, "site/people.html", context, status=400 if form.errors else 200)


@needs(Ability.MANAGE_PEOPLE)
def one_person(request: HttpRequest, person_id: int) -> HttpResponse:
    person = get_object_or_404(Person, pk=person_id)
    form = PersonForm(sent(request), initial={"role": person.role, "active": person.user.is_active})
    form.fields["role"].disabled = person.external
    if form.is_valid():
        with refusals_on(form):
            people.change(person, **form.cleaned_data)
            audit.describe(request, f"Changed {person.standing}")
            return redirect("people")
    return render(request, "site/person.html", {"form": form, "person": person}, status=400 if form.errors else 200)


@needs(Ability.MANAGE_PEOPLE)
@require_POST
def new_invitation(request: HttpRequest, person_id: int) -> HttpResponse:
    person = get_object_or_404(Person, pk=person_id, external=False, user__is_active=True)
    audit.describe(request, f"Made a sign-in link for {person}")
    return _invitation(request, person)


@needs(Ability.MANAGE_PEOPLE)
def tokens(request: HttpRequest) -> HttpResponse:
    form = TokenForm(sent(request))
    if form.is_valid():
        name, scopes, days, bay = (form.cleaned_data[key] for key in ("name", "scopes", "days", "bay"))
        with refusals_on(form):
            secret = new_token(name, scopes, days, bay and bay.pk)
            audit.describe(request, f"Made the token {name}")
            return render(request, "site/new_token.html", {"name": name, "secret": secret})
    context = {"form": form, "tokens": Token.objects.select_related("user", "bay").order_by("pk")}
    return render(request, "site/tokens.html", context, status=400 if form.errors else 200)


@needs(Ability.MANAGE_PEOPLE)
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=token_id)
    token.user.delete()
    audit.describe(request, f"Revoked the token {token}")
    return redirect("tokens")


@needs(Ability.MANAGE_PEOPLE, what="Set the identity provider")
def provider(request: HttpRequest) -> HttpResponse:
    form = ProviderForm(sent(request), instance=Provider.objects.first())
    if form.is_valid():
        with refusals_on(form):
            oidc.save(form.instance)
            return redirect("provider")
    context = {"form": form, "provider": Provider.objects.first(), "callback": oidc.redirect_address(request)}
    return render(request, "site/provider.html", context, status=400 if form.errors else 200)


@needs(Ability.MANAGE_PEOPLE, what="Removed the identity provider")
@require_POST
def remove_provider(request: HttpRequest) -> HttpResponse:
    oidc.remove()
    return redirect("provider")


def _invitation(request: HttpRequest, person: Person) -> HttpResponse:
    link = whole_link(request, people.invite(person))
    return render(request, "site/invitation.html", {"person": person, "link": link})
