from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.dateparse import parse_datetime
from rest_framework import serializers

from cdss.cases.models import Case, Recording, Utterance
from cdss.protocol.events import LONGEST_CASE_S

YEARS = range(1900, 2201)


class CaseSerializer(serializers.ModelSerializer[Case]):
    started_at = serializers.DateTimeField(required=False, help_text="The time of second zero. By default, now.")

    class Meta:
        model = Case
        fields = ["id", "started_at", "bay", "live", "sample", "ended"]
        read_only_fields = ["id", "bay", "live", "sample", "ended"]

    def validate_started_at(self, moment: datetime) -> datetime:
        if timezone.is_naive(parse_datetime(str(self.initial_data["started_at"])) or moment):
            raise serializers.ValidationError("Give the time zone too, as in 2027-01-02T09:30:00+01:00.")
        if moment.year not in YEARS:
            raise serializers.ValidationError(f"The year must be from {YEARS[0]} to {YEARS[-1]}.")
        return moment


class UtteranceSerializer(serializers.ModelSerializer[Utterance]):
    end = serializers.FloatField(required=False, allow_null=True, help_text="By default, from the number of words.")

    class Meta:
        model = Utterance
        fields = ["number", "start", "end", "text"]
        read_only_fields = ["number"]
        validators: list[Any] = []


class UploadSerializer(serializers.Serializer[None]):
    file = serializers.FileField(max_length=255, error_messages={"empty": "the file is empty"})
    offset_s = serializers.FloatField(
        required=False,
        min_value=0,
        max_value=LONGEST_CASE_S,
        help_text="The case's time at the file's zero. By default, a recording follows all earlier input.",
    )


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    class Meta:
        model = Recording
        fields = ["id", "name", "kind"]


class PlacedRecordingSerializer(RecordingSerializer):
    class Meta(RecordingSerializer.Meta):
        fields = [*RecordingSerializer.Meta.fields, "offset_s", "length_s"]
