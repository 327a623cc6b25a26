"""The ways in: a one-time link, a password, or the hospital's identity provider."""

import re

from django.contrib import auth
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET

from cdss.accounts import audit, oidc
from cdss.accounts.access import Access, needs
from cdss.accounts.audit import Action
from cdss.accounts.credentials import spend_link
from cdss.accounts.models import Provider
from cdss.accounts.roles import Ability

# A ward's computers are shared, so a person's session lasts one shift. A bedside screen renews it.
SHIFT_S = 12 * 3600
TIME_AT_THE_PROVIDER_S = 3600
NO_PROVIDER = "This site has no identity provider."
PREVIEWERS = re.compile(r"[Bb]ot\b|[Pp]review|facebookexternalhit|WhatsApp|ms-office|Microsoft Office")


def signed_out(request: HttpRequest, destination: str = "", problem: str = "", status: int = 403) -> HttpResponse:
    context = {"next": destination, "problem": problem, "provider": Provider.objects.first()}
    return render(request, "accounts/signed_out.html", context, status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "accounts/stale_form.html", status=403)


@needs(Ability.PUBLIC)
@require_GET
def with_link(request: HttpRequest, secret: str) -> HttpResponse:
    if _is_preview(request):
        return signed_out(request, problem="Open this link in a browser. It has not been used.")
    if user := spend_link(secret):
        return _let_in(request, user, "Signed in with a link", request.GET.get("next", ""))
    if request.user.is_authenticated:
        return redirect("home")
    return _turn_away(request, "A link was refused", "That link has been used or has expired. Each link works once.")


@needs(Ability.PUBLIC)
def with_password(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return signed_out(request, status=200)
    form, destination = AuthenticationForm(request, request.POST), request.POST.get("next", "")
    if form.is_valid():
        return _let_in(request, form.get_user(), "Signed in with a password", destination, SHIFT_S)
    # Only a name that exists is written down, since people type passwords into the wrong box.
    meant = User.objects.filter(username=form.cleaned_data.get("username", "")).first()
    what = f"A password was refused for {meant.first_name if meant else 'an unknown username'}"
    return _turn_away(request, what, "The username or the password is wrong.", destination)


@needs(Ability.PUBLIC)
@require_GET
def to_provider(request: HttpRequest) -> HttpResponse:
    if not (provider := Provider.objects.first()):
        return signed_out(request, problem=NO_PROVIDER)
    try:
        response = oidc.begin(request, provider)
    except oidc.SignInError as error:
        return signed_out(request, problem=str(error))
    request.session["next"] = request.GET.get("next", "")
    if not request.user.is_authenticated:
        request.session.set_expiry(TIME_AT_THE_PROVIDER_S)
    return response


@needs(Ability.PUBLIC)
@require_GET
def from_provider(request: HttpRequest) -> HttpResponse:
    if not (provider := Provider.objects.first()):
        return signed_out(request, problem=NO_PROVIDER)
    try:
        user = oidc.finish(request, provider)
    except oidc.SignInError as error:
        return _turn_away(request, "A sign-in at the identity provider was refused", str(error))
    return _let_in(request, user, "Signed in at the identity provider", request.session.pop("next", ""), SHIFT_S)


@needs(Ability.SIGNED_IN, what="Chose a password")
def password(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not isinstance(user, User) or not hasattr(user, "person") or user.person.external:
        raise PermissionDenied
    form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    form = form_class(user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form}, status=400 if form.is_bound else 200)
    auth.update_session_auth_hash(request, form.save())
    request.session.set_expiry(SHIFT_S)
    return redirect("home")


@needs(Ability.SIGNED_IN)
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "accounts/sign_out.html")
    audit.record(audit.actor_of(request), Action.SIGN_IN, "Signed out")
    auth.logout(request)
    return signed_out(request, status=200)


@needs(Ability.SIGNED_IN, audit=Action.NONE)
def keep_alive(request: HttpRequest) -> HttpResponse:
    request.session.modified = True
    return HttpResponse(status=204)


def _is_preview(request: HttpRequest) -> bool:
    """A browser that loads ahead, or a mail or chat program that draws the link, must not use it up."""
    ahead = any(name in request.headers for name in ("Sec-Purpose", "Purpose", "X-Purpose", "X-Moz"))
    return ahead or bool(PREVIEWERS.search(request.headers.get("User-Agent", "")))


def _let_in(request: HttpRequest, user: User, how: str, destination: str, lasts_s: int | None = None) -> HttpResponse:
    if not destination.startswith("/") or not url_has_allowed_host_and_scheme(destination, None):
        destination = reverse("home")
    if destination == reverse("home") and user.last_login is None and Access.of(user).can(Ability.MANAGE_PRIVACY):
        destination = reverse("set-up")
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
    request.session.set_expiry(lasts_s)
    audit.record(audit.actor_of(request), Action.SIGN_IN, how)
    return redirect(destination)


def _turn_away(request: HttpRequest, what: str, problem: str, destination: str = "") -> HttpResponse:
    audit.record(audit.actor_of(request), Action.REFUSED, what, once=True)
    return signed_out(request, destination, problem)
