import re

from playwright.sync_api import expect

from tests import sample
from tests.browser.audit import audit

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def test_files_are_uploaded_cancelled_and_retried_then_found_and_counted(device):
    page = device("/cases/").page
    addresses, held = [], []
    page.on("request", lambda request: addresses.append(request.url))
    rows = page.get_by_role("list", name="Uploads").get_by_role("listitem")
    # Other tests' uploads may be listed too.
    rows = rows.filter(has_text=re.compile(r"night shift\.csv|notes\.csv"))

    page.route("**/api/v1/recordings/", lambda route: held.append(route))
    # Blank lines make it larger than any request but an upload may be.
    text = sample.TRANSCRIPT.read_text().replace("\n", "\n" + " " * 100_000 + "\n", 25)
    page.evaluate(DROP, ["night shift.csv", text.replace("irway", "irway of the unicyclist", 1)])
    page.get_by_label("Choose files").set_input_files({"name": "notes.csv", "mimeType": "text/csv", "buffer": b"a,b\n"})
    expect(rows).to_contain_text(["Sending", "Waiting to be sent"])
    for row in reversed(rows.all()):
        row.get_by_role("button", name="Cancel").click()
    expect(rows).to_contain_text(["Cancelled", "Cancelled"])
    page.unroute_all(behavior="ignoreErrors")
    for row in rows.all():
        row.get_by_role("button", name="Retry").click()
    expect(rows).to_contain_text(["Ready", "no header row names the columns start and text"])
    review = rows.first.get_by_role("link", name="Review").get_attribute("href")

    page.get_by_label("Search what was said").fill("unicycl")
    found = page.locator(f"a[href^='{review}#t=']")
    # The index follows a few seconds after recognition.
    for _ in range(90):
        with page.expect_response("**/cases/"):
            page.get_by_role("button", name="Search").click()
        page.wait_for_timeout(1000)
        if found.count():
            break
    page.get_by_label("Alert", exact=False).first.select_option("hypotension")
    expect(page.locator("#results[aria-busy]")).to_have_count(0)
    expect(found.locator("mark")).to_contain_text("unicyclist")
    audit(page, "cases")

    page.get_by_role("link", name="Dashboard").click()
    page.get_by_text("The months as a table").click()
    audit(page, "dashboard")
    page.get_by_role("link", name="Low blood pressure", exact=True).click()
    expect(page.locator(f"a[href='{review}']")).to_be_visible()
    page.go_back()
    page.go_back()
    expect(found).to_be_visible()
    assert not [address for address in addresses if "unicycl" in address]
