import pytest
from playwright.sync_api import expect

from tests import identity_provider
from tests.browser.audit import audit
from tests.identity_provider import CLIENT_ID, SECRET

PASSWORD = "three plain words"


@pytest.fixture
def visitor(browser, server):
    """A new browser. A breach of the content policy, such as a request to another site, fails the test."""
    contexts, breaches = [], []

    def open_page(address):
        contexts.append(context := browser.new_context(base_url=server.url))
        page = context.new_page()
        page.on("console", lambda line: "Content Security Policy" in line.text and breaches.append(line.text))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert breaches == []


def submit(page, button, fields=()):
    for label, value in dict(fields).items():
        page.get_by_label(label, exact=True).fill(value)
    page.get_by_role("button", name=button, exact=True).click()


def test_a_provider_signs_a_reviewer_in(visitor, server):
    admin = visitor(server.link())
    admin.goto("/settings/identity-provider/")
    with identity_provider.running() as provider:
        provider.claims = {"sub": "pat", "name": "Pat Okafor", "groups": ["trauma-audit"]}
        fields = {"Issuer": provider.issuer, "Client ID": CLIENT_ID, "Client secret": SECRET}
        submit(admin, "Check and save", fields | {"Groups of reviewers": "trauma-audit"})
        expect(admin.get_by_text(f"People can sign in at {provider.issuer}")).to_be_visible()
        audit(admin, "provider")
        pat = visitor("/cases/")
        audit(pat, "sign-in")
        pat.get_by_role("link", name="Sign in with your hospital account").click()
        submit(pat, "Continue")
        expect(pat).to_have_url(f"{server.url}/cases/")
    assert pat.request.get("/api/v1/me/").json()["role"] == "reviewer"
    assert pat.goto("/settings/").status == 403
    admin.goto("/settings/audit/?words=Okafor")
    expect(admin.get_by_role("cell", name="Signed in at the identity provider")).to_be_visible()
    admin.goto("/settings/identity-provider/")
    submit(admin, "Stop using the provider")
    expect(admin.get_by_text("Only local accounts")).to_be_visible()
    assert pat.goto("/cases/").status == 403


def test_an_administrator_sets_the_site_up_and_holds_and_erases_a_case(visitor, server, case):
    page = visitor(server.command("link", "Sam Reyes", "--role", "administrator").strip())
    expect(page.get_by_role("heading", name="How long should recordings be kept?")).to_be_visible()
    audit(page, "set-up")
    submit(page, "Save the periods", {"Days to keep transcripts": "365"})

    page.goto("/settings/people/")
    submit(page, "Add the person", {"Full name": "Noor Haddad", "Username": "noor"})
    noor = visitor(page.get_by_label("Sign-in link").input_value())
    submit(noor, "Save the password", {"New password": PASSWORD, "New password confirmation": PASSWORD})
    noor = visitor("/board/")
    submit(noor, "Sign in", {"Username": "noor", "Password": PASSWORD})
    expect(noor).to_have_url(f"{server.url}/board/")

    page.goto("/settings/tokens/")
    submit(page, "Make the token", {"What will use it": "Registry export"})
    bearer = {"Authorization": f"Bearer {page.get_by_label('Token', exact=True).input_value()}"}
    assert server.client(headers=bearer).get("/api/v1/registry.csv").status_code == 200

    page.goto(f"/cases/{case}/privacy/")
    expect(page.get_by_text("The recordings will be deleted on")).to_be_visible()
    audit(page, "case-privacy")
    submit(page, "Place a hold", {"Reason or reference": "Inquest 2027/14"})
    expect(page.get_by_text("cannot be erased")).to_be_visible()
    for name in ("people", "tokens", "retention", "keys", "audit", "system"):
        page.goto(f"/settings/{name}/" + f"?case={case}" * (name == "audit"))
        audit(page, name)
    page.goto(f"/cases/{case}/privacy/")
    submit(page, "Lift the hold")
    page.get_by_label("I understand").check()
    submit(page, "Erase the case")
    expect(page.get_by_role("heading", name="The case has been erased")).to_be_visible()
    assert server.api.get(f"/api/v1/cases/{case}/").status_code == 404
