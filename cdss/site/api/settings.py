from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts import audit
from cdss.accounts.access import Access, needs
from cdss.accounts.credentials import pair
from cdss.accounts.models import Bay, Device
from cdss.accounts.roles import Ability
from cdss.api.paging import PAGING, page_of, paged
from cdss.api.shapes import valid
from cdss.cases.models import Site
from cdss.site.links import whole_link


class SiteSerializer(serializers.ModelSerializer[Site]):
    class Meta:
        model = Site
        fields = ["silent"]
        extra_kwargs = {"silent": {"required": True}}


class BaySerializer(serializers.ModelSerializer[Bay]):
    class Meta:
        model = Bay
        fields = ["id", "name"]


class DeviceSerializer(serializers.ModelSerializer[Device]):
    paired_at = serializers.DateTimeField(source="user.last_login", read_only=True, allow_null=True)

    class Meta:
        model = Device
        fields = ["id", "name", "kind", "bay", "paired_at"]


class PairingSerializer(serializers.Serializer[object]):
    device = DeviceSerializer()
    link = serializers.CharField(help_text="Open it on the device. It works once, for 15 minutes.")


@needs(Ability.MANAGE_SITE)
class Settings(APIView):
    @extend_schema(responses=SiteSerializer)
    def get(self, request: Request) -> Response:
        """The site's settings."""
        return Response(SiteSerializer(Site.get()).data)

    @extend_schema(request=SiteSerializer, responses=SiteSerializer)
    def put(self, request: Request) -> Response:
        """Turn silent mode on or off, for the cases that start from now."""
        site = Site.get()
        site.silent = valid(SiteSerializer, request.data)["silent"]
        site.save(update_fields=["silent"])
        audit.describe(request, f"Turned silent mode {'on' if site.silent else 'off'}")
        return Response(SiteSerializer(site).data)


class Bays(APIView):
    @needs(Ability.SIGNED_IN)
    @extend_schema(parameters=PAGING, responses=page_of(BaySerializer), operation_id="bays_list")
    def get(self, request: Request) -> Response:
        """The bays that the caller may reach."""
        own = Access.of(request.user).bay_id
        return paged(request, Bay.objects.filter(pk=own) if own else Bay.objects.all(), "id", BaySerializer)

    @needs(Ability.MANAGE_SITE)
    @extend_schema(request=BaySerializer, responses={201: BaySerializer})
    def post(self, request: Request) -> Response:
        """Add a bay."""
        bay = Bay.objects.create(**valid(BaySerializer, request.data))
        audit.describe(request, f"Added the bay {bay}")
        return Response(BaySerializer(bay).data, 201)


@needs(Ability.MANAGE_SITE)
class Devices(APIView):
    @extend_schema(parameters=PAGING, responses=page_of(DeviceSerializer), operation_id="devices_list")
    def get(self, request: Request) -> Response:
        """The paired tablets and displays."""
        return paged(request, Device.objects.select_related("user"), "id", DeviceSerializer)

    @extend_schema(request=DeviceSerializer, responses={201: PairingSerializer})
    def post(self, request: Request) -> Response:
        """Pair a device. A display with no bay is a board of all of them."""
        device = Device(**valid(DeviceSerializer, request.data))
        link = whole_link(request, pair(device))
        audit.describe(request, f"Paired the device {device}")
        return Response(PairingSerializer({"device": device, "link": link}).data, 201)


@needs(Ability.MANAGE_SITE)
class OneDevice(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, device_id: int) -> Response:
        """Take a device's access away. Its sockets close within a few seconds."""
        device = get_object_or_404(Device, pk=device_id)
        device.user.delete()
        audit.describe(request, f"Removed the device {device}")
        return Response(status=204)
