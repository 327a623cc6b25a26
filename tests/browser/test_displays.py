import pytest
from playwright.sync_api import expect

from benchmarks.server import Server
from tests.browser.audit import audit


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A site of its own, since the board shows every bay that other tests have made."""
    with Server(tmp_path_factory.mktemp("displays") / "data") as running:
        yield running


def test_the_wall_and_the_board_follow_a_bay_and_show_no_names(device, bay):
    wall, board = device(f"{bay}wall/").page, device("/board/").page
    expect(wall.get_by_role("status")).to_contain_text("No case")
    audit(wall, "wall-empty")

    tablet = device(bay).start()
    tablet.tap("Patient arrived")
    tablet.tick("Airway")
    tablet.tap("Notes")
    tablet.write("A note", "Her name is Maria")
    tablet.measure("SpO₂", "84")
    card = board.get_by_role("region", name=tablet.case["bay"])
    for display in (wall.get_by_role("main"), card):
        expect(display).to_contain_text("Low saturation")
        expect(display).to_contain_text("Not listening")
        expect(display).not_to_contain_text("Maria")
    expect(wall.locator(".item.done b")).to_have_text(["Airway"])
    expect(wall.get_by_role("button")).to_have_count(0)
    audit(wall, "wall")
    audit(board, "board")

    tablet.tap("End case")
    expect(wall.get_by_role("status")).to_contain_text("No case")
    expect(card).not_to_contain_text("84")
    tablet.tap("Start case")
    expect(wall.get_by_text("Before arrival")).to_be_visible()


def test_a_wall_says_when_it_is_out_of_date(device, bay, network):
    wall = device(f"{bay}wall/", url=network.url).page
    expect(wall.get_by_role("status")).to_contain_text("No case")
    network.cut()
    expect(wall.get_by_role("status")).to_contain_text("Offline")


def test_plain_pages_are_accessible(device):
    page = device("/").page
    for name in ("cases", "protocols", "sign-out", "settings"):
        assert page.goto(f"/{name}/").ok
        audit(page, name)
    page.get_by_label("Name of the device").fill("Spare tablet")
    page.locator("select[name$=bay]").select_option(index=0)
    page.get_by_role("button", name="Show a pairing code").click()
    expect(page.get_by_text("A tablet belongs to one bay.")).to_be_visible()
    audit(page, "settings-errors")
    page.locator("select[name$=bay]").select_option(index=1)
    page.get_by_role("button", name="Show a pairing code").click()
    expect(page.get_by_role("heading", name="Pair Spare tablet")).to_be_visible()
    audit(page, "pairing")


def test_the_sign_in_notice_is_accessible(device):
    page = device("/", cookies=[]).page
    expect(page.get_by_role("heading")).to_contain_text("signed out")
    audit(page, "sign-in")
