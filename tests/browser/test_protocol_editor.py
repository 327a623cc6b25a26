import pytest
from playwright.sync_api import expect

from benchmarks.server import Server
from tests.browser.audit import audit


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server of its own, since what is published here would change every other test's cases."""
    with Server(tmp_path_factory.mktemp("protocols") / "data") as running:
        yield running


@pytest.fixture
def visit(device, site):
    def signed_in(path):
        cookies = [{"name": name, "value": value, "url": site.url} for name, value in site.admin.cookies.items()]
        screen = device("/healthz", url=site.url, cookies=[])
        screen.page.context.add_cookies(cookies)
        screen.page.goto(path)
        return screen

    return signed_in


def row(page, name):
    return page.get_by_role("group", name=name, exact=True)


def case_with_a_saturation_of_92(visit, site):
    tablet = visit(f"/bays/{site.new_bay()}/").start()
    tablet.measure("SpO₂", "92")
    tablet.until(lambda: tablet.case["view"]["vitals"]["spo2"]["readings"])
    return tablet


def test_a_protocol_is_edited_previewed_and_published(visit, site):
    old = case_with_a_saturation_of_92(visit, site)
    editor = visit("/protocols/")
    page = editor.page
    page.get_by_role("link", name="Edit the adult protocol").click()
    survey = row(page, "Group Primary survey")
    survey.get_by_label("New item").fill("<b>Glucose</b>")
    page.reload()
    editor.button("Add the item", survey).click()
    expect(survey.get_by_label("New item")).to_be_empty()
    expect(row(page, "<b>Glucose</b>")).to_contain_text("Ticked by hand")
    row(page, "Airway").get_by_label("Item", exact=True).fill("Airway open")
    expect(row(page, "Airway open")).to_contain_text("Ticked from speech")
    editor.tap("Remove Pupils")

    editor.tap("Alerts", "Low saturation")
    threshold = page.get_by_label("Threshold", exact=True)
    threshold.fill("9o")
    expect(threshold).to_have_accessible_description(
        "Enter a number in digits, with a point for decimals, such as 0.5."
    )
    audit(page, "protocol-rule")

    page.reload()
    editor.tap("Preview and publish")
    problems = page.get_by_role("region", name="Problems")
    expect(problems).to_contain_text("Primary survey has gaps: This is no longer in the protocol")
    problems.get_by_role("button", name="Low saturation").click()
    expect(threshold).to_be_focused()
    expect(threshold).to_have_value("9o")
    threshold.fill("94")
    editor.tap("Checklist")
    survey.get_by_label("Put back a shipped item").select_option(label="Pupils")
    editor.tap("Move Pupils up")
    audit(page, "protocol-checklist")

    editor.tap("Preview and publish")
    expect(page.get_by_role("row", name="Low saturation”: a trigger")).to_contain_text("is below 94")
    appears = page.get_by_role("row", name="Low saturation Appears")
    expect(appears.get_by_role("link")).to_have_attribute("href", f"/cases/{old.case['id']}/")
    audit(page, "protocol-preview")
    editor.tap("Publish as version 2")
    expect(page.get_by_role("heading", level=1)).to_have_text("Adult protocol, version 2")

    new = case_with_a_saturation_of_92(visit, site)
    expect(new.alert("Low saturation")).to_be_visible()
    new.tab("Primary survey")
    expect(new.item("<b>Glucose</b>")).to_contain_text("Tick by hand only")
    expect(new.item("Airway open")).not_to_contain_text("by hand only")
    old.page.reload()
    old.tab("Primary survey")
    expect(old.item("Airway")).to_be_visible()
    expect(old.item("<b>Glucose</b>")).to_have_count(0)
    expect(old.alert("Low saturation")).to_have_count(0)


def read_the_doses(tablet):
    age, weight = (tablet.button(name, tablet.page.locator(".patient")) for name in ("Age", "Weight"))
    for field, number in ((age, "4"), (weight, "16")):
        field.click()
        tablet.key_in(number)
    tablet.tap("Child doses")
    expect(tablet.panel.get_by_role("row", name="Tranexamic acid")).to_contain_text("240 mg")
    audit(tablet.page, "doses")

    # With no answer from the server, nothing is shown for the old weight or age.
    tablet.tamper("() => null")
    weight.click()
    tablet.key_in("26")
    tablet.tap("Child doses")
    expect(tablet.panel).to_contain_text("No doses are shown")
    age.click()
    tablet.key_in("9")
    expect(tablet.vital("HR").locator(".vital-range")).to_be_empty()


def test_two_administrators_lose_nothing_and_changed_doses_lose_their_approval(visit, site):
    first, second = visit("/protocols/paediatric/#general"), visit("/protocols/paediatric/#drugs")
    second.tap("Tranexamic acid")
    second.page.get_by_label("Child\N{RIGHT SINGLE QUOTATION MARK}s dose (mg/kg)").fill("20")
    first.page.get_by_label("Name of the protocol").fill("Children")
    first.tap("Preview and publish")
    first.page.get_by_label("approves them").check()
    first.tap("Publish as version 2")
    expect(first.page.get_by_role("row", name="doses and sizes Not approved Approved")).to_be_visible()
    read_the_doses(visit(f"/bays/{site.new_bay()}/").start())

    second.page.goto("/protocols/paediatric/?from=shipped")
    second.tap("Keep my draft", "Preview and publish", "Bring these changes into my draft")
    expect(second.page.get_by_text("The draft changes the tables, so their approval ends.")).to_be_visible()
    expect(second.page.get_by_label("approves them")).not_to_be_checked()
    second.tap("Publish as version 3")
    expect(second.page.get_by_role("row", name="child's dose 15 mg/kg 20 mg/kg")).to_be_visible()
    second.page.get_by_role("link", name="All versions").click()
    expect(second.page.get_by_role("region", name="Children")).to_contain_text("not approved")
    audit(second.page, "protocols")


def test_a_rule_is_built_from_conditions_and_a_step_is_undone(visit):
    editor = visit("/protocols/adult/#alerts")
    page = editor.page
    page.get_by_label("New rule").fill("Late scan")
    page.keyboard.press("Enter")
    page.get_by_label("Suggested action").fill("Call radiology.")
    condition = row(page, "condition 1")
    condition.get_by_label("Condition", exact=True).select_option(label="A finding was stated")
    expect(condition.get_by_label("Finding")).to_have_accessible_description("Fill this in.")
    condition.get_by_label("Finding").select_option(label="FAST positive")
    editor.tap("Add an exception")
    exception = row(page, "exception 1")
    exception.get_by_label("Condition", exact=True).select_option(label="An item is done")
    exception.get_by_label("Any of the items").select_option(label="X-ray")
    page.get_by_label("Delay (seconds)").fill("120")
    editor.tap("Remove Late scan", "Undo", "Preview and publish")
    expect(page.get_by_role("row", name="added “Late scan”")).to_contain_text(
        "When “FAST positive” was found in the last 10 min. After 2 min. Unless “X-ray” is done."
    )
