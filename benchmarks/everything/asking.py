"""How to ask for each route that needs more than a plain GET. After a comma comes the name of a variant."""

from collections.abc import Callable
from typing import Any

from benchmarks.everything.site import NOWHERE
from benchmarks.everything.things import FHIR_SERVER, PASSWORD, Ask, Things

Recipe = Callable[[Things], Ask]
CASE, PAGE = "/api/v1/cases/<case_id>/", "/cases/<case_id>/"
UPLOAD = f"{CASE}recordings/<recording_id>/"
FILTERS = "since=2000-01-01&age_group=adult&alert=hypotension&review=to_review&state=recorded"
A_MEGABYTE = {"headers": {"Range": "bytes=2000000-2999999"}}
TICK: dict[str, Any] = {"kind": "mark", "item": "airway", "state": "done"}
NOTE, ACTION = {"time": 5, "text": "Well led"}, {"text": "Restock the airway trolley", "owner": "Pat"}
PERIODS = {"recordings_days": 3000, "transcripts_days": 3000}
WEBHOOK = {"url": NOWHERE, "events": ["case.ended"], "enabled": True}
SEARCHES = {
    "a rare word": "apixaban",
    "a common word": "the",
    "three common words": "blood pressure okay",
    "a common phrase": '"in the"',
    "a word never said": "xylophone",
}


def json(body: Any, **ids: Any) -> Ask:
    return Ask(ids=ids, options={"json": body})


def form(body: Any, **ids: Any) -> Ask:
    return Ask(ids=ids, options={"data": body})


def at(**ids: Any) -> Ask:
    return Ask(ids=ids)


def always(ask: Ask) -> Recipe:
    return lambda _: ask


NOTHING = always(Ask())

READING: dict[str, Recipe] = {
    f"GET {CASE}checklist/": lambda t: Ask(f"at={t.filled.length_s - 100}"),
    f"GET {CASE}checklist/, as seen": lambda t: Ask(f"at={t.filled.length_s - 100}&as_seen=true"),
    f"GET {CASE}frame/": always(Ask("at=0.5")),
    f"GET {CASE}sound/": always(Ask(options=A_MEGABYTE)),
    f"GET {CASE}view/": lambda t: at(case_id=t.running.pk),
    f"GET {UPLOAD}video/": always(Ask(options=A_MEGABYTE)),
    # It tells that there are no workers.
    "GET /readyz": always(Ask(may_fail=True)),
    "GET /cases/, five filters": always(Ask(FILTERS)),
    "GET /cases/, a filter that nothing passes": always(Ask("state=failed")),
    "GET /dashboard/, five filters": always(Ask(FILTERS)),
    "GET /settings/audit/, a word that few entries hold": always(Ask("words=signed")),
    "GET /settings/audit/, one month": always(Ask("since=2026-01-01&until=2026-01-31")),
    "GET /api/v1/fhir-server/": lambda t: at(case_id=t.linked()),
    "GET /sign-in/<secret>/": lambda t: Ask(ids={"secret": t.newcomer().split("/")[2]}, client=t.web.client()),
    "POST /api/v1/cases/search/": always(json({"words": "blood pressure"})),
    **{f"POST /cases/, {name}": always(form({"words": words})) for name, words in SEARCHES.items()},
}

OF_A_CASE: dict[str, Recipe] = {
    "POST /api/v1/cases/": always(json({})),
    "POST /api/v1/bays/<bay_id>/case/": lambda t: at(bay_id=t.bay()),
    "POST /api/v1/recordings/": lambda t: Ask(options=t.sound()),
    f"POST {CASE}recordings/": lambda t: Ask(ids=t.upload(), options=t.transcript()),
    f"POST {UPLOAD}cancel/": lambda t: Ask(ids=t.upload()),
    f"POST {UPLOAD}retry/": lambda t: Ask(ids=t.upload("It failed.")),
    f"POST {UPLOAD}video/": NOTHING,
    f"POST {CASE}utterances/": lambda t: json({"start": t.filled.length_s, "text": "Pulse 90."}, case_id=t.running.pk),
    f"POST {CASE}entries/": lambda t: json({"entry": TICK}, case_id=t.running.pk),
    f"POST {CASE}moves/": lambda t: json(t.move(), case_id=t.running.pk),
    f"POST {CASE}end/": lambda t: at(case_id=t.reopened()),
    f"POST {CASE}corrections/": lambda t: json({"time": t.number() % 600, "correction": TICK}),
    f"PUT {CASE}verdicts/": lambda t: json({**t.alert, "judgement": "right"}),
    f"POST {CASE}comments/": always(json(NOTE)),
    f"PUT {CASE}comments/<comment_id>/": lambda t: json(NOTE, comment_id=t.comment()),
    f"DELETE {CASE}comments/<comment_id>/": lambda t: at(comment_id=t.comment()),
    f"POST {CASE}follow-ups/": always(json(ACTION)),
    f"PUT {CASE}follow-ups/<follow_up_id>/": lambda t: json(ACTION, follow_up_id=t.follow_up()),
    f"DELETE {CASE}follow-ups/<follow_up_id>/": lambda t: at(follow_up_id=t.follow_up()),
    f"PUT {CASE}sign-off/": always(json({})),
    f"DELETE {CASE}sign-off/": NOTHING,
    f"PUT {CASE}identity/": always(json({"record_number": "1234", "encounter": "5678"})),
    f"DELETE {CASE}identity/": lambda t: at(case_id=t.linked()),
    f"POST {CASE}chart/": lambda t: at(case_id=t.linked()),
    f"POST {CASE}redactions/": always(json({"start": 300, "end": 330})),
    f"POST {CASE}reanalysis/": NOTHING,
    f"PUT {CASE}hold/": always(json({"reason": "An inquest"})),
    f"DELETE {CASE}hold/": NOTHING,
    f"POST {PAGE}privacy/": always(form({"reason": "An inquest"})),
    f"POST {PAGE}privacy/lift-hold/": NOTHING,
    f"POST {CASE}erasure/": lambda t: at(case_id=t.copy()),
    f"POST {PAGE}privacy/erase/": lambda t: form({"confirm": "on"}, case_id=t.copy()),
}

OF_THE_SITE: dict[str, Recipe] = {
    "POST /sign-in/": lambda t: Ask(options={"data": t.with_password}, client=t.web.signed_in()),
    "POST /sign-out/": lambda t: Ask(client=t.web.signed_in()),
    "POST /password/": lambda t: Ask(
        options={"data": {"new_password1": PASSWORD, "new_password2": PASSWORD}}, client=t.web.signed_in(t.newcomer())
    ),
    "POST /api/v1/people/": lambda t: json({"name": "Pat", "username": t.name(), "role": "clinician"}),
    "POST /settings/people/": lambda t: form({"name": "Pat", "username": t.name(), "role": "clinician"}),
    "PUT /api/v1/people/<person_id>/": always(json({"role": "reviewer", "active": True})),
    "POST /settings/people/<person_id>/": always(form({"role": "reviewer", "active": "on"})),
    "POST /api/v1/people/<person_id>/link/": NOTHING,
    "POST /settings/people/<person_id>/link/": NOTHING,
    "DELETE /api/v1/identity-provider/": NOTHING,
    "POST /settings/identity-provider/remove/": NOTHING,
    "POST /api/v1/tokens/": always(json({"name": "Program"})),
    "POST /settings/tokens/": always(form({"name": "Program", "scopes": "feed"})),
    "DELETE /api/v1/tokens/<token_id>/": lambda t: at(token_id=t.token()),
    "POST /settings/tokens/<token_id>/revoke/": lambda t: at(token_id=t.token()),
    "POST /api/v1/bays/": lambda t: json({"name": t.name()}),
    "POST /settings/bays/": lambda t: form({"bay-name": t.name()}),
    "POST /api/v1/devices/": always(json({"name": "Board", "kind": "display"})),
    "POST /settings/devices/": always(form({"device-name": "Board", "device-kind": "display"})),
    "DELETE /api/v1/devices/<device_id>/": lambda t: at(device_id=t.device()),
    "POST /settings/devices/<device_id>/remove/": lambda t: at(device_id=t.device()),
    "POST /settings/cameras/<bay_id>/": always(form({"allowed": "yes"})),
    "PUT /api/v1/settings/": always(json({"silent": False})),
    "POST /settings/silent/": NOTHING,
    "PUT /api/v1/retention/": always(json(PERIODS)),
    "POST /settings/retention/": always(form(PERIODS)),
    "POST /api/v1/keys/": NOTHING,
    "POST /settings/keys/rotate/": NOTHING,
    "POST /api/v1/keys/backup/": always(json({"passphrase": PASSWORD})),
    "POST /settings/keys/backup/": always(form({"passphrase": PASSWORD, "again": PASSWORD})),
    "POST /protocols/adult/check/": lambda t: json(t.draft("adult")),
    "POST /protocols/adult/preview/": lambda t: json(t.draft("adult")),
    "POST /protocols/adult/publish/": lambda t: json(t.draft("adult")),
    "POST /protocols/paediatric/check/": lambda t: json(t.draft("paediatric")),
    "POST /protocols/paediatric/preview/": lambda t: json(t.draft("paediatric")),
    "POST /protocols/paediatric/publish/": lambda t: json(t.draft("paediatric")),
    "POST /api/v1/protocols/<kind>/versions/": lambda t: json(t.draft("adult")),
}

OF_INTEGRATIONS: dict[str, Recipe] = {
    "PUT /api/v1/fhir-server/": always(json(FHIR_SERVER)),
    "POST /integrations/fhir/": always(form(FHIR_SERVER)),
    "DELETE /api/v1/fhir-server/": NOTHING,
    "POST /api/v1/webhooks/": always(json(WEBHOOK)),
    "POST /integrations/webhooks/new/": always(form(WEBHOOK)),
    "PATCH /api/v1/webhooks/<webhook_id>/": always(json(WEBHOOK)),
    "POST /integrations/webhooks/<webhook_id>/": always(form(WEBHOOK)),
    "DELETE /api/v1/webhooks/<webhook_id>/": lambda t: at(webhook_id=t.webhook()),
    "POST /api/v1/webhooks/<webhook_id>/ping/": NOTHING,
    "POST /api/v1/webhooks/<webhook_id>/secret/": NOTHING,
    "POST /api/v1/deliveries/<delivery_id>/retry/": NOTHING,
    "POST /integrations/deliveries/<delivery_id>/retry/": NOTHING,
    "PATCH /api/v1/monitor-port/": always(json({"enabled": False})),
    "POST /integrations/port/": always(form({"host": "127.0.0.1", "port": 2575})),
    "POST /api/v1/monitors/": lambda t: json(t.monitor()),
    "POST /integrations/monitors/new/": lambda t: form(t.monitor()),
    "PATCH /api/v1/monitors/<monitor_id>/": lambda t: json(t.monitor()),
    "POST /integrations/monitors/<monitor_id>/": lambda t: form(t.monitor()),
    "DELETE /api/v1/monitors/<monitor_id>/": lambda t: at(monitor_id=t.listed_monitor()),
}

OF_MODELS: dict[str, Recipe] = {
    "POST /api/v1/models/": NOTHING,
    "POST /models/teach/": NOTHING,
    "POST /api/v1/models/<model_id>/cancel/": lambda t: at(model_id=t.being_taught()),
    "POST /models/<model_id>/cancel/": lambda t: at(model_id=t.being_taught()),
    "DELETE /api/v1/models/<model_id>/": lambda t: at(model_id=t.model()),
    "POST /models/<model_id>/delete/": lambda t: at(model_id=t.model()),
    "PUT /api/v1/models/in-use/": lambda t: json({"model": str(t.model()), "accept_cautions": True}),
    "POST /models/<model_id>/use/": lambda t: form({"accept": "on"}, model_id=t.model()),
    "POST /api/v1/models/in-use/back/": Things.model_in_use,
    "POST /models/back/": Things.model_in_use,
    "POST /models/standard/": Things.model_in_use,
}

# In the order in which they are sent, after the plain GETs.
RECIPES = READING | OF_A_CASE | OF_THE_SITE | OF_INTEGRATIONS | OF_MODELS

PROVIDER = "it needs the hospital's identity provider, whose answer is most of the wait"
LEFT_OUT = {
    "GET /oidc/start/": PROVIDER,
    "GET /oidc/callback/": PROVIDER,
    "GET /api/v1/identity-provider/": PROVIDER,
    "PUT /api/v1/identity-provider/": PROVIDER,
    "POST /settings/identity-provider/": PROVIDER,
    "GET /authority.crt": "it exists only over HTTPS, and sends one small file",
    "POST /set-up/": "it works once, and is the same form as `POST /settings/retention/`",
    "POST /api/v1/protocols/<kind>/preview/": "it takes seconds, and is the same as `POST /protocols/adult/preview/`",
}
