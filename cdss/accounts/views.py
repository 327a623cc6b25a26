from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from cdss.accounts.access import needs
from cdss.accounts.credentials import spend_link
from cdss.accounts.roles import Ability


@needs(Ability.PUBLIC)
@require_GET
def sign_in(request: HttpRequest, secret: str) -> HttpResponse:
    if user := spend_link(secret):
        auth.login(request, user)
    elif not request.user.is_authenticated:
        return render(request, "accounts/signed_out.html", {"link_spent": True}, status=403)
    return redirect("home")


@needs(Ability.SIGNED_IN)
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "accounts/sign_out.html")
    auth.logout(request)
    return render(request, "accounts/signed_out.html")


@needs(Ability.SIGNED_IN)
def keep_alive(request: HttpRequest) -> HttpResponse:
    request.session.modified = True
    return HttpResponse(status=204)
