import logging

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.log import log_response
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from rest_framework.request import Request
from rest_framework.views import APIView

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.operations import queues, readiness
from cdss.operations.backups.making import last_backup
from cdss.operations.metrics import SiteMetrics

logger = logging.getLogger(__name__)


@needs(Ability.PUBLIC)
def readyz(request: HttpRequest) -> HttpResponse:
    if not (failed := [finding.name for finding in readiness.findings() if not finding.passed]):
        return HttpResponse("ok\n", content_type="text/plain")
    response = HttpResponse("not ready\n", content_type="text/plain", status=503)
    # In place of Django's own line, which would not say why.
    log_response("Not ready: %s", ", ".join(failed), response=response, logger=logger, level="warning")
    return response


@needs(Ability.READ_METRICS)
def system(request: HttpRequest) -> HttpResponse:
    context = {"findings": readiness.findings(), "queues": queues.standings(), "backed_up_at": last_backup()}
    return render(request, "operations/system.html", context)


class Metrics(APIView):
    @needs(Ability.READ_METRICS)
    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(generate_latest(SiteMetrics()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
