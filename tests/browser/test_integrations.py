import re

import pytest
from playwright.sync_api import expect

from benchmarks.processes import free_port
from tests.browser.audit import audit
from tests.integration.peers import Hl7Client, Receiver


@pytest.fixture
def page(server, device):
    yield device("/integrations/").page
    server.admin.patch("/api/v1/monitor-port/", json={"enabled": False})
    for kind in ("webhooks", "monitors"):
        for row in server.admin.get(f"/api/v1/{kind}/").json()["results"]:
            server.admin.delete(f"/api/v1/{kind}/{row['id']}/")


def fill(page, link, **fields):
    page.get_by_role("link", name=link).click()
    for name, value in fields.items():
        field = page.locator(f"[name={name}]")
        field.check() if value is True else field.select_option(value) if name == "bay" else field.fill(value)
    page.get_by_role("button", name="Save").click()


def test_an_administrator_connects_a_monitor_whose_readings_reach_the_tablet_and_a_webhook(page, device, bay):
    port = free_port()
    fill(page, "List a monitor", name="Resus monitor", bay=bay.split("/")[2], address="localhost", bed="ED^RESUS^1")
    expect(page.get_by_role("alert")).to_contain_text("Give an IP address")
    page.get_by_label("Sender's IP address").fill("127.0.0.1")
    page.get_by_role("button", name="Save").click()
    fill(page, "Switch the listener on", enabled=True, port=str(port))
    with Receiver() as receiver:
        fill(page, "Allow an address", url=receiver.url)
        expect(page.locator("code")).to_contain_text("whsec_")
        tablet = device(bay).start()
        tablet.until(lambda: page.request.get("/api/v1/monitor-port/").json()["listening"])
        readings = {
            "147842": (131, "/min"),
            "150021": (78, "mm[Hg]"),
            "150456": (-999, "%"),
            "188424": (98.6, "[degF]"),
        }
        assert Hl7Client(port).report("ED^RESUS^1", **readings) == "AA"
        expect(tablet.vital("HR")).to_contain_text("131")
        expect(tablet.vital("HR")).to_have_accessible_name(re.compile("monitor"))
        expect(tablet.vital("Temp")).to_contain_text("37")
        expect(tablet.page.get_by_role("region", name="Alerts")).to_contain_text("Systolic 78")
        assert tablet.case["view"]["vitals"]["spo2"]["readings"] == []
        tablet.until(lambda: "hypotension" in [event["data"]["rule"] for event in receiver.events("alert.raised")])
    page.get_by_role("link", name="Done").click()
    expect(page.get_by_role("row", name="Resus monitor")).to_contain_text("Taken")
    audit(page, "integrations")
    page.get_by_role("link", name="Set the FHIR server").click()
    audit(page, "fhir-server")
    page.go_back()
    page.get_by_role("link", name="Delivery log").click()
    expect(page.get_by_role("row", name="case.started").last).to_contain_text("Delivered")
    audit(page, "deliveries")


def test_the_api_reference_is_whole_with_no_script_and_no_other_site(page, server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.get_by_role("link", name="API reference").click()
    paths = server.api.get("/api/v1/schema/").json()["paths"]
    expect(page.locator(".method")).to_have_count(sum(map(len, paths.values())))
    broken = "[...document.querySelectorAll('a[href^=\"#\"]')].filter((a) => !document.getElementById(a.hash.slice(1)))"
    assert page.evaluate(broken) == [] and page.locator("script").count() == 0
    assert all(url.startswith(server.url) for url in asked)
    # Its cards are all alike, and there are hundreds.
    page.evaluate("document.querySelectorAll('.reference:nth-of-type(n+9)').forEach((card) => card.remove())")
    audit(page, "api-reference")
