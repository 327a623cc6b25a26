"""The administrator's routes: the FHIR server, webhooks and their log, and monitors."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api.paging import PAGING, page_of, paged
from cdss.api.shapes import valid
from cdss.integration import configuration
from cdss.integration.api.serializers import (
    DeliveryFilters,
    DeliverySerializer,
    FhirServerSerializer,
    MonitorPortSerializer,
    MonitorSerializer,
    WebhookSerializer,
    WebhookWithSecretSerializer,
)
from cdss.integration.models import Delivery, FhirServer, Monitor, MonitorPort, Webhook
from cdss.integration.webhooks import outbox

MANAGE = Ability.MANAGE_INTEGRATIONS


class Server(APIView):
    @needs(MANAGE)
    @extend_schema(responses=FhirServerSerializer)
    def get(self, request: Request) -> Response:
        """The FHIR server to which cases are sent, or 404 while there is none."""
        return Response(FhirServerSerializer(get_object_or_404(FhirServer)).data)

    @needs(MANAGE, what="Set the FHIR server")
    @extend_schema(request=FhirServerSerializer, responses=FhirServerSerializer)
    def put(self, request: Request) -> Response:
        """Sets the FHIR server. Sendings that had failed are tried again at once."""
        server = FhirServerSerializer(FhirServer.objects.first(), data=request.data).changed()
        configuration.save_server(server)
        return Response(FhirServerSerializer(server).data)

    @needs(MANAGE, what="Removed the FHIR server")
    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Forgets the server and what was sent to it, so that no correction follows any more."""
        FhirServer.objects.all().delete()
        return Response(status=204)


class Webhooks(APIView):
    @needs(MANAGE)
    @extend_schema(parameters=PAGING, responses=page_of(WebhookSerializer), operation_id="webhooks_list")
    def get(self, request: Request) -> Response:
        """The addresses that are allowed."""
        return paged(request, Webhook.objects.all(), "created_at", WebhookSerializer)

    @needs(MANAGE, what="Allowed a webhook address")
    @extend_schema(request=WebhookSerializer, responses={201: WebhookWithSecretSerializer})
    def post(self, request: Request) -> Response:
        """Allows an address, and gives its signing secret."""
        webhook = WebhookSerializer(data=request.data).changed()
        secret = configuration.save_webhook(webhook)
        return Response({**WebhookSerializer(webhook).data, "secret": secret}, 201)


class OneWebhook(APIView):
    @needs(MANAGE)
    @extend_schema(responses=WebhookSerializer)
    def get(self, request: Request, webhook_id: UUID) -> Response:
        """One address."""
        return Response(WebhookSerializer(get_object_or_404(Webhook, pk=webhook_id)).data)

    @needs(MANAGE, what="Changed a webhook")
    @extend_schema(request=WebhookSerializer, responses=WebhookSerializer)
    def patch(self, request: Request, webhook_id: UUID) -> Response:
        """Changes an address or its events, or switches it on or off."""
        webhook = WebhookSerializer(get_object_or_404(Webhook, pk=webhook_id), request.data, partial=True).changed()
        configuration.save_webhook(webhook)
        return Response(WebhookSerializer(webhook).data)

    @needs(MANAGE, what="Removed a webhook")
    @extend_schema(responses={204: None})
    def delete(self, request: Request, webhook_id: UUID) -> Response:
        """Removes an address, with its outbox and log."""
        configuration.remove_webhook(get_object_or_404(Webhook, pk=webhook_id))
        return Response(status=204)


class WebhookSecret(APIView):
    @needs(MANAGE, what="Renewed a webhook's secret")
    @extend_schema(request=None, responses=WebhookWithSecretSerializer)
    def post(self, request: Request, webhook_id: UUID) -> Response:
        """Makes a new secret. For a day, events are signed with the old one too."""
        webhook = get_object_or_404(Webhook, pk=webhook_id)
        return Response({**WebhookSerializer(webhook).data, "secret": webhook.renew_secret()})


class Ping(APIView):
    @needs(MANAGE, what="Sent a test webhook")
    @extend_schema(request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, webhook_id: UUID) -> Response:
        """Sends the address an event of the type `ping`."""
        return Response(DeliverySerializer(outbox.ping(get_object_or_404(Webhook, pk=webhook_id))).data, 202)


class Deliveries(APIView):
    @needs(MANAGE)
    @extend_schema(parameters=[*PAGING, DeliveryFilters], responses=page_of(DeliverySerializer))
    def get(self, request: Request) -> Response:
        """The delivery log of the last 30 days, newest first."""
        deliveries = Delivery.objects.filter(**valid(DeliveryFilters, request.query_params.dict()))
        return paged(request, deliveries, "-id", DeliverySerializer)


class Redelivery(APIView):
    @needs(MANAGE, what="Sent a webhook again")
    @extend_schema(request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, delivery_id: int) -> Response:
        """Sends an event again now, under the same `webhook-id`."""
        outbox.send_again(delivery := get_object_or_404(Delivery, pk=delivery_id))
        return Response(DeliverySerializer(delivery).data, 202)


class Port(APIView):
    @needs(MANAGE)
    @extend_schema(responses=MonitorPortSerializer)
    def get(self, request: Request) -> Response:
        """Where monitors connect, whether the server is listening there, and the last sender that it refused."""
        return Response(MonitorPortSerializer(MonitorPort.get()).data)

    @needs(MANAGE, what="Changed the monitors' port")
    @extend_schema(request=MonitorPortSerializer, responses=MonitorPortSerializer)
    def patch(self, request: Request) -> Response:
        """Switches the listener on or off, or moves it. It follows within a second."""
        (port := MonitorPortSerializer(MonitorPort.get(), request.data, partial=True).changed()).save()
        return Response(MonitorPortSerializer(port).data)


class Monitors(APIView):
    @needs(MANAGE)
    @extend_schema(parameters=PAGING, responses=page_of(MonitorSerializer), operation_id="monitors_list")
    def get(self, request: Request) -> Response:
        """The listed senders, and what became of each one's last message."""
        return paged(request, Monitor.objects.all(), "id", MonitorSerializer)

    @needs(MANAGE, what="Listed a monitor")
    @extend_schema(request=MonitorSerializer, responses={201: MonitorSerializer})
    def post(self, request: Request) -> Response:
        """Lists a sender's bed for a bay. An empty `bed` takes only messages that name no bed."""
        (monitor := MonitorSerializer(data=request.data).changed()).save()
        return Response(MonitorSerializer(monitor).data, 201)


class OneMonitor(APIView):
    @needs(MANAGE, what="Changed a monitor")
    @extend_schema(request=MonitorSerializer, responses=MonitorSerializer)
    def patch(self, request: Request, monitor_id: int) -> Response:
        """Changes a listed sender."""
        monitor = MonitorSerializer(get_object_or_404(Monitor, pk=monitor_id), request.data, partial=True).changed()
        monitor.save()
        return Response(MonitorSerializer(monitor).data)

    @needs(MANAGE, what="Removed a monitor")
    @extend_schema(responses={204: None})
    def delete(self, request: Request, monitor_id: int) -> Response:
        """Takes a sender off the list. Its next message is refused."""
        get_object_or_404(Monitor, pk=monitor_id).delete()
        return Response(status=204)
