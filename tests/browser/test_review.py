import csv
import io
import re

from playwright.sync_api import expect

from tests import logs, sample
from tests.browser.audit import audit
from tests.programme.cases import pages_of
from tests.review.recordings import RATE, recording

PLAYERS = "[...document.querySelectorAll('audio, video')]"


def rows_of(response):
    assert response.ok, response.text()
    return list(csv.DictReader(io.StringIO(response.body().decode("utf-8-sig"))))


def completion(page, item):
    """How many signed-off cases have the item done, and how many there are."""
    page.goto("/dashboard/?review=signed_off")
    for _ in range(300):
        if not page.get_by_text("being updated").count():
            break
        page.wait_for_timeout(300)
        page.reload()
    row = page.get_by_role("table", name="Completion by item").get_by_role("row", name=re.compile(f"^{item} "))
    counts = re.search(r"(\d+) of (\d+)", "".join(row.all_inner_texts()))
    return (int(counts[1]), int(counts[2])) if counts else (0, 0)


def test_a_video_is_uploaded_corrected_and_signed_off_and_the_change_is_everywhere(device):
    page = device("/cases/").page
    done_before, cases_before = completion(page, "Pelvis")
    page.goto("/cases/")
    # No browser plays this picture, so it is the copy that plays.
    video = recording("avi", "mp3", "mpeg4", seconds=28, samples=sample.samples()[: 28 * RATE])
    page.get_by_label("Choose files").set_input_files({"name": "bay.avi", "mimeType": "video/avi", "buffer": video})
    upload = page.get_by_role("list", name="Uploads").get_by_role("listitem").filter(has_text="bay.avi")
    expect(upload).to_contain_text("Ready")
    upload.get_by_role("link", name="Review").click()
    expect(page.locator("video")).to_be_visible()
    api = "/api/v1" + re.search(r"/cases/[^/]+/", page.url)[0]

    page.get_by_role("tab", name="Entries").click()
    page.get_by_role("tabpanel").get_by_role("button", name="Heart rate 118").click()
    page.wait_for_function(f"() => {PLAYERS}.every((player) => player.currentTime > 19 && player.readyState > 1)")
    page.keyboard.press("e")
    page.get_by_label("Number").fill("131")
    page.keyboard.press("Enter")
    expect(page.get_by_role("tabpanel").get_by_role("button", name="Heart rate 131")).to_contain_text("Confirmed by")
    page.wait_for_function(
        f"() => {{ const [a, b] = {PLAYERS}; return Math.abs(a.currentTime - b.currentTime) < 0.2 }}"
    )

    page.get_by_role("tab", name="To do").click()
    page.get_by_role("button", name="Pelvis", exact=True).click()
    page.get_by_label("First done at").fill("0:17")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Pelvis", exact=True)).to_have_count(0)
    page.get_by_role("button", name="Sign off").click()
    page.get_by_label("Summary for the report").fill("The monitor read 131")
    page.get_by_role("dialog").get_by_role("button", name="Sign off").click()
    expect(page.get_by_role("button", name="Change sign-off")).to_be_visible()
    page.get_by_role("tab", name="Case").click()
    expect(page.get_by_text("Not linked to a patient")).to_be_visible()
    audit(page, "review-video")

    def linked(name):
        return page.request.get(page.get_by_role("link", name=name).get_attribute("href"))

    report = " ".join(pages_of(linked("Report (PDF)").body()))
    assert "Signed off" in report and "The monitor read 131" in report
    assert report.count("131") > 1 and "118" not in report.split() and "Pelvis Confirmed" in report
    labelled = rows_of(linked("Labelled transcript"))
    assert [row["values"] for row in labelled if "hr=" in row["values"]] == ["hr=131"]
    assert any("pelvis" in row["done"] for row in labelled)
    assert "Heart rate" in linked("Captions").text()
    resources = [entry["resource"] for entry in linked("FHIR bundle").json()["entry"]]
    rates = [each for each in resources if each["resourceType"] == "Observation" and "8867-4" in str(each["code"])]
    assert [(each["valueQuantity"]["value"], each["status"] == "preliminary") for each in rates] == [(131, False)]
    (row,) = (row for row in rows_of(page.request.get("/api/v1/registry.csv")) if row["case_id"] in api)
    assert (row["PulseRate"], row["review_state"]) == ("131", "signed_off")
    assert "pelvis" not in row["items_missing"] and "abdomen" in row["items_missing"]
    assert completion(page, "Pelvis") == (done_before + 1, cases_before + 1)


def test_a_transcript_is_reviewed_from_the_keyboard(device, server, case):
    said = [f'{row["start"]},{row["end"]},"{row["text"]}"' for row in logs.rows_of(sample.TRANSCRIPT)]
    text = "\n".join(["start,end,text", *said, "200,202,Fentanyl fifty micrograms is in. <b>"])
    server.api.post(f"/api/v1/cases/{case}/recordings/", files={"file": ("case.csv", text)}).raise_for_status()
    server.analysis(case)
    page = device(f"/cases/{case}/review/#t=22").page
    press, panel, clock = page.keyboard.press, page.get_by_role("tabpanel"), page.locator(".position b")
    line, selected = page.locator(".line[aria-current]"), page.locator(".row:has([aria-expanded=true])")
    expect(line).to_contain_text("Oxygen saturation")
    press("ArrowDown")
    expect(line).to_contain_text("82 over 50")

    page.get_by_role("tab", name="Checklist").click()
    expect(panel.get_by_role("button", name="Airway")).to_contain_text("Heard")
    expect(panel.get_by_role("button", name="Pupils")).to_have_text("Pupils")
    box = page.locator("canvas").bounding_box()
    page.mouse.click(box["x"] + 104 + (box["width"] - 116) * 100 / 202, box["y"] + 10)
    expect(clock).to_have_text(re.compile("1:[45]"))
    expect(panel.get_by_role("button", name="Pupils")).to_contain_text("Heard")
    press("s")
    expect(line).to_contain_text("is in. <b>", timeout=30_000)

    press("d")
    expect(selected).to_contain_text("Systolic 82")
    press("2")
    expect(panel.get_by_role("button", name="Low blood pressure")).to_contain_text("Wrong")
    panel.get_by_role("button", name="Fentanyl 50 mcg").click()
    audit(page, "review-to-do")
    chip = page.locator(".chip", has_text="Fentanyl")
    press("x")
    expect(page.get_by_text("Struck Fentanyl")).to_be_visible()
    expect(panel.get_by_role("button", name="Fentanyl")).to_have_count(0)
    press("z")
    panel.get_by_role("button", name="Fentanyl 50 mcg").click()
    press("c")
    expect(panel.get_by_role("button", name="Fentanyl")).to_have_count(0)
    page.get_by_role("slider").fill("201")
    expect(chip.get_by_role("img")).to_have_attribute("aria-label", re.compile("Confirmed by"))

    page.get_by_role("button", name="Heart rate is 118").click()
    press("l")
    page.get_by_label("Words").fill("Heart rate is 140.")
    audit(page, "review-line")
    press("Enter")
    expect(line.locator(".chip")).to_contain_text(["Heart rate 140"])
    press("v")
    expect(line.locator(".chip")).to_contain_text(["Heart rate 118"])
    press("v")
    expect(line.locator("del")).to_have_text("Heart rate is 118.")

    press("m")
    page.get_by_role("textbox", name="Comment").fill("Said twice")
    page.get_by_role("textbox", name="Time").fill("9:00")
    press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The case ends at 3:22.")
    page.get_by_role("textbox", name="Time").fill("0:50")
    # The answer is lost twice, and then the person tries again.
    page.route("**/comments/", lambda route: (route.fetch(), route.abort()), times=2)
    press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The server did not answer.")
    press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    comments = page.request.get("/api/v1" + re.search(r"/cases/[^/]+/", page.url)[0] + "comments/")
    assert comments.text().count("Said twice") == 1
    press("r")
    page.get_by_label("I understand").check()
    page.get_by_role("button", name="Erase for good").click()
    expect(line).to_contain_text("The words were erased")
    page.get_by_role("tab", name="Notes").click()
    expect(panel).to_contain_text(re.compile("Said twice.*Redacted.*Confirmed Fentanyl.*Struck Fentanyl.*undone"))


def test_a_text_with_no_times_is_reviewed_by_its_lines(device, server, case):
    text = "\n".join(f"Ann: {row['text']}" for row in logs.rows_of(sample.TRANSCRIPT))
    server.api.post(f"/api/v1/cases/{case}/recordings/", files={"file": ("case.txt", text)}).raise_for_status()
    server.analysis(case)
    page = device(f"/cases/{case}/review/").page
    panel = page.get_by_role("tabpanel")
    expect(page.locator(".line time").nth(2)).to_have_text("#3")
    expect(page.get_by_role("button", name="Play", exact=True)).to_have_count(0)

    page.get_by_role("button", name="Pelvis", exact=True).click()
    page.get_by_label("First done at").fill("#4")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("tab", name="Entries").click()
    expect(panel.get_by_role("button", name="Pelvis").locator("time")).to_have_text("#4")
    panel.get_by_role("button", name="Heart rate 118").click()
    expect(page.locator(".position b")).to_have_text("#5")
    audit(page, "review-no-times")
    for tab, shown in (("To do", "Low blood pressure"), ("Checklist", "At #5")):
        page.get_by_role("tab", name=tab).click()
        expect(panel).to_contain_text(shown)
        assert not re.search(r"\b[0-2]:\d\d", page.locator(".panes").inner_text())
    page.get_by_role("tab", name="Case").click()
    expect(panel).to_contain_text("Primary survey #")
    expect(page.get_by_role("link", name="Captions")).to_have_count(0)
