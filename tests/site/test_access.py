import html
import re
from uuid import uuid4

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.tablet import Tablet


def paired(server, bay, kind="tablet"):
    name = f"device {uuid4().hex[:6]}"
    page = server.admin.post("/settings/devices/", data={"device-name": name, "device-kind": kind, "device-bay": bay})
    assert "<svg" in page.text
    device = server.client(follow_redirects=True)
    device.get(html.unescape(re.search(r'id="pairing-link" readonly value="([^"]+)"', page.text)[1])).raise_for_status()
    return name, device


def as_browser(server, client, origin=None):
    return {"Cookie": "; ".join(map("=".join, client.cookies.items())), "Origin": origin or server.url}


def refused(server, path, headers):
    try:
        with Tablet(server, path, headers):
            return False
    except InvalidStatus as error:
        return error.response.status_code == 403


def test_a_socket_needs_a_token_or_a_session_from_the_sites_own_page(server):
    for path in ("/ws/bays/1/", "/ws/bays/1/wall/", f"/ws/cases/{uuid4()}/"):
        assert refused(server, path, {"Origin": server.url})
        assert refused(server, path, {"Authorization": "Bearer wrong"})
        assert refused(server, path, as_browser(server, server.admin, origin="http://127.0.0.1:1"))
        assert not refused(server, path, as_browser(server, server.admin))


def test_a_sign_in_link_works_once_and_never_reaches_the_log(server):
    link = server.link()
    assert server.client(follow_redirects=True).get(link).status_code == 200
    assert "has been used" in server.client(follow_redirects=True).get(link).text
    assert link.split("/")[-2] not in server.log.read_text()


def test_a_paired_tablet_works_in_its_own_bay_alone(server):
    own, other = server.new_bay(), server.new_bay()
    _, device = paired(server, own)
    with Tablet(server, f"/ws/bays/{other}/") as elsewhere:
        foreign = elsewhere.start(other)
    closed = [
        f"/bays/{other}/",
        f"/bays/{other}/wall/",
        "/board/",
        "/cases/",
        "/settings/",
        "/protocols/",
        "/api/v1/cases/",
    ]
    assert {device.get(address).status_code for address in closed} == {403}
    assert device.get(f"/cases/{foreign}/transcript/").status_code == 404
    assert refused(server, f"/ws/cases/{foreign}/", as_browser(server, device))
    with Tablet(server, f"/ws/bays/{own}/", as_browser(server, device)) as tablet:
        assert tablet.tap(tablet.start(own), kind="end")["type"] == "ack"
        assert tablet.tap(foreign, kind="end")["type"] == "refused"


def test_a_display_only_watches_and_its_socket_closes_when_it_is_removed(server):
    bay = server.new_bay()
    name, display = paired(server, bay, "display")
    assert display.get("/").url.path == f"/bays/{bay}/wall/"
    assert refused(server, f"/ws/bays/{bay}/", as_browser(server, display))
    with Tablet(server, f"/ws/bays/{bay}/wall/", as_browser(server, display)) as wall:
        settings = server.admin.get("/settings/").text
        server.admin.post(re.search(rf'action="([^"]+)"[^\n]*Remove {name}', settings)[1]).raise_for_status()
        with pytest.raises(ConnectionClosed, match="4403"):
            wall.until(lambda message: False, within_s=30)
    assert display.get("/").status_code == 403
