import json
from datetime import timedelta
from uuid import uuid4

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from cdss.accounts.access import Access
from cdss.accounts.models import AuditEntry, Bay
from cdss.accounts.roles import Role
from cdss.cases.files import sound
from cdss.cases.models import Recording, Utterance
from cdss.live.commands import obey
from cdss.live.feed import Feed
from tests.people import client_as, token_client, user_as
from tests.screens import shown

pytestmark = pytest.mark.django_db


def trail():
    return list(AuditEntry.objects.order_by("id").values_list("actor", "action", "case_id"))


def test_views_playback_exports_changes_and_refusals_are_written_and_repeats_only_once(case):
    recording = Recording.objects.create(case=case, kind="media", length_s=1)
    sound.write(recording, 0, np.ones(16_000, np.int16))
    Utterance.objects.create(case=case, number=1, key="1", start=0, end=1, text="warfarin", recording=recording)
    pat = client_as(Role.REVIEWER, name="Pat")
    for first in range(3):
        assert pat.get(f"/api/v1/cases/{case.pk}/analysis/").status_code == 200
        assert pat.get(f"/cases/{case.pk}/audio/1/", headers={"Range": f"bytes={first}-99"}).status_code == 206
    for _ in range(2):
        pat.get("/api/v1/registry.csv")
    pat.put(f"/api/v1/cases/{case.pk}/hold/", {"reason": "warfarin"}, "application/json")
    pat.put(f"/api/v1/cases/{case.pk}/hold/", {}, "application/json")
    pat.post(f"/api/v1/cases/{case.pk}/erasure/")
    kinds = [("view", case.pk), ("playback", case.pk), *[("export", None)] * 2, ("change", case.pk)]
    assert trail() == [("Pat", *kind) for kind in [*kinds, ("refused", case.pk)]]
    assert "warfarin" not in str(list(AuditEntry.objects.values()))


def test_a_feed_of_speech_is_one_entry(case):
    api = token_client(name="Recogniser")
    for start in range(3):
        api.post(f"/api/v1/cases/{case.pk}/utterances/", {"start": start, "text": "warfarin"}, "application/json")
    assert (case.utterances.count(), trail()) == (3, [("Recogniser", "change", case.pk)])


def test_each_upload_is_an_entry(case):
    api = token_client(name="Recorder")
    for words in (b"Airway is clear.", b"Sats 98."):
        file = SimpleUploadedFile("case.csv", b"start,end,text\n1,2," + words)
        assert api.post(f"/api/v1/cases/{case.pk}/recordings/", {"file": file}).status_code == 202
    assert trail() == [("Recorder", "change", case.pk)] * 2


def test_the_socket_writes_each_tap_and_that_the_case_was_followed():
    bay, case_id = Bay.objects.create(name="Resus").pk, uuid4()
    access, feed = Access.of(user_as(Role.DEVICE, "Tablet", bay)), Feed(bay)
    for command in ({"type": "start", "bay": bay}, {"type": "entry", "entry": {"kind": "end"}}):
        obey(json.dumps(command | {"id": str(uuid4()), "case": str(case_id), "at": timezone.now().timestamp()}), access)
        shown(feed, access)
    assert trail() == [("Tablet", action, case_id) for action in ("change", "view", "change")]


def test_an_administrator_searches_the_trail_which_outlives_its_case_and_its_people(case):
    pat, admin = client_as(Role.REVIEWER, name="Pat Okafor"), client_as(Role.ADMINISTRATOR, name="Sam")
    pat.get(f"/api/v1/cases/{case.pk}/analysis/")
    pat.user.delete()
    admin.post(f"/api/v1/cases/{case.pk}/erasure/")

    def found(**filters):
        return [entry["actor"] for entry in admin.get("/api/v1/audit/", filters).json()["results"]]

    assert found(case=case.pk, since=timezone.localdate() - timedelta(days=1), until=timezone.localdate()) == [
        "Sam",
        "Pat Okafor",
    ]
    assert found(words="okafor") == ["Pat Okafor"]
    assert found(action="change", words="erased") == ["Sam"]
    assert found(until="2001-01-01") == []
    assert "Erased the case" in admin.get("/settings/audit/", {"case": case.pk}).text
    assert admin.get("/settings/audit/", {"case": "nonsense"}).status_code == 400


def test_no_code_can_change_an_entry():
    entry = AuditEntry.objects.create(actor="Pat", action="view")
    for attempt in (entry.delete, AuditEntry.objects.all().delete, lambda: AuditEntry.objects.update(actor="Sam")):
        with pytest.raises(TypeError, match="cannot be changed"):
            attempt()
