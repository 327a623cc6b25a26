"""Each fault once, while a nurse in a further bay works on a real tablet."""

from playwright.sync_api import expect

from benchmarks.faults.kinds import DISK
from benchmarks.faults.peers import PATIENCE_S
from benchmarks.faults.trial import Trial
from tests.browser.screens import Tablet

WORDS = {
    "offline": "No server answers.",
    "database": "The database is down",
    "disk": "The server's disk is full",
    "no_worker": "No recognition worker",
    "behind": "Behind by",
}
ITEMS = ("Airway", "Breath sounds", "Pupils", "External bleeding", "Pulses")


class Nurse:
    """She reads what the tablet says of each fault, and ticks an item while it lasts."""

    def __init__(self, browser, site):
        server, self.ticked, self.errors = site.server, [], []
        context = browser.new_context(
            base_url=server.url, viewport={"width": 1180, "height": 820}, permissions=["microphone"]
        )
        context.add_cookies([{"name": c.name, "value": c.value, "url": server.url} for c in server.admin.cookies.jar])
        context.set_default_timeout(PATIENCE_S * 1000)
        self.tablet = Tablet(page := context.new_page())
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(f"/bays/{server.new_bay()}/")
        self.case = self.tablet.start().case["id"]
        site.other_cases.add(self.case)
        self.tablet.tap("Patient arrived")
        self.recovers()

    def sees(self, cause):
        self._reads(WORDS[cause])
        self.tablet.tick(item := ITEMS[len(self.ticked)])
        self.ticked.append(item)

    def recovers(self):
        self._reads("Recording this room")

    def _reads(self, words):
        expect(self.tablet.status).to_contain_text(words, timeout=PATIENCE_S * 1000)


def survives_each_fault(site, kinds, browser):
    # Without user namespaces only root can have a small disk. test_outages.py covers the parts everywhere.
    kinds = [kind for kind in kinds if kind != DISK or site.disk.mounted]
    nurse = Nurse(browser, site)
    trial = Trial(site, seed=1, within_s=PATIENCE_S, witness=nurse)
    trial.run(kinds, len(kinds))
    assert site.violations == nurse.errors == []
    assert sorted(outcome.kind for outcome in trial.outcomes) == sorted(kind.name for kind in kinds)

    def marks():
        return [event["body"]["item"] for event in site.api.events(nurse.case) if event["body"]["kind"] == "mark"]

    nurse.tablet.until(lambda: len(marks()) >= len(nurse.ticked))
    assert len(set(marks())) == len(marks()) == len(nurse.ticked) > 0
    nurse.tablet.page.context.close()
