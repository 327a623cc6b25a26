import pytest
from playwright.sync_api import expect

from cdss.accounts.roles import Role
from cdss.cases.background import jobs
from cdss.privacy.erasure import erase
from cdss.teaching.actions import put_in_use
from cdss.teaching.models import Activation, SiteModel
from tests.browser.audit import audit
from tests.people import page_as
from tests.teaching.site import claimed, counts, ready, stocked


@pytest.fixture(scope="module", autouse=True)
def database_beside_playwright():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield


def test_an_administrator_teaches_cancels_activates_and_goes_back(browser, live_server, settings):
    # This server looks for static files in the apps, and not where they are built.
    settings.STATICFILES_DIRS = [settings.STATIC_ROOT]
    page = page_as(browser, live_server.url, Role.ADMINISTRATOR)
    page.goto("/models/")
    expect(page.get_by_text("Sign off 6 more cases to begin.")).to_be_visible()

    cases = stocked()
    page.reload()
    expect(page.get_by_role("row", name="Pelvis")).to_contain_text("6 false")
    page.get_by_role("button", name="Teach a new model").click()
    expect(page.get_by_role("status")).to_have_text("Waiting for a worker")
    jobs.report(claimed("teach"), 0.4)
    SiteModel.objects.update(stage=SiteModel.Stage.SPEECH)
    expect(page.get_by_role("status")).to_have_text("Learning your team's speech")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.4")
    page.get_by_role("button", name="Cancel teaching").click()
    expect(page.get_by_role("row", name="Site model 1")).to_contain_text("Cancelled")

    ready([counts(7, 3)] * 3, [counts(9, 1), counts(10), counts(8, 2, false=1)])
    erase(cases[0].pk)
    page.reload()
    page.get_by_role("link", name="Site model 2").click()
    expect(page.get_by_role("heading", name="More false ticks than the standard model, on thin")).to_be_visible()
    audit(page, "models-comparison")
    page.get_by_label("I have read this and accept it").check()
    page.get_by_role("button", name="Use it for new cases").click()
    expect(page.get_by_role("status")).to_contain_text("Site model 2 is being loaded")
    put_in_use(Activation.objects.get())
    back = page.get_by_role("button", name="Go back to the standard model")
    expect(back).to_be_visible()
    expect(page.get_by_text("It learnt from 1 case that has since been erased")).to_be_visible()
    audit(page, "models")
    back.click()
    expect(page.get_by_role("row", name="Site model 2")).to_contain_text("Ready")
    page.context.close()
