import re

from cdss.integration.models import Delivery, FhirServer, Webhook
from cdss.integration.sealing import unseal

SERVER = {
    "url": "http://127.0.0.1/r4",
    "record_system": "urn:mrn",
    "encounter_system": "urn:visit",
    "sign_in": "bearer",
}


def test_the_fhir_server_is_set_changed_and_removed_and_its_secret_never_shown(admin):
    address = "/integrations/fhir/"
    assert "Give the secret" in admin.post(address, SERVER).text
    assert admin.post(address, SERVER | {"secret": "hunter2"}).status_code == 302
    assert admin.post(address, SERVER | {"send_on_sign_off": "on"}).status_code == 302
    assert unseal(FhirServer.objects.get().sealed_secret) == "hunter2" and "hunter2" not in admin.get(address).text
    assert "given again" in admin.post(address, SERVER | {"url": "http://127.0.0.1/other"}).text
    assert "and on sign-off" in admin.get("/integrations/").text
    admin.post(address, {"remove": ""})
    assert not FhirServer.objects.exists()


def test_a_webhook_is_tested_given_a_new_secret_and_removed(admin):
    first = admin.post("/integrations/webhooks/new/", {"url": "http://127.0.0.1/", "events": ["case.ended"]})
    address = f"/integrations/webhooks/{Webhook.objects.get().pk}/"
    secrets = [re.search(r"whsec_[^<]+", page.text)[0] for page in (admin.post(address, {"renew": ""}), first)]
    assert Webhook.objects.get().signing_secrets() == secrets and "whsec_" not in admin.get(address).text
    assert "The address is off" in admin.post(address, {"ping": ""}, follow=True).text
    admin.post(address, {"remove": ""})
    assert not Delivery.objects.exists()
