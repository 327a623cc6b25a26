from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.cases.models import Case


@needs(Ability.PUBLIC)
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Case.objects.exists()
    except DatabaseError:
        return HttpResponse(status=503)
    return HttpResponse("ok\n", content_type="text/plain")
