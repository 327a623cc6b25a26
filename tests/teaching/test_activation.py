from uuid import uuid4

import pytest
from django.utils import timezone

from cdss.accounts.roles import Role
from cdss.cases.actions.cases import start_case
from cdss.cases.models import Case, Site
from cdss.cases.text_models import recognised_by, record_new_items
from cdss.privacy.erasure import erase
from cdss.protocol.corrections import Redact
from cdss.teaching import actions
from recognition.recogniser import Recogniser
from tests.people import client_as, token_client
from tests.teaching.site import counts, ready, rule, run, stocked

pytestmark = pytest.mark.django_db

IN_USE = "/api/v1/models/in-use/"


@pytest.fixture
def admin(db):
    stocked()
    return client_as(Role.ADMINISTRATOR)


def choose(admin, model, **more):
    return admin.put(IN_USE, {"model": model and str(model.pk), **more}, "application/json")


def use(admin, model):
    assert choose(admin, model, accept_cautions=True).status_code == 202
    run("activate", Recogniser())


def new_case():
    return start_case(uuid4(), timezone.now(), live=True)


def test_new_cases_get_the_model_running_ones_keep_theirs_and_going_back_is_one_action(admin):
    first, earlier = ready(), new_case()
    assert choose(admin, first).json()["state"] == "waiting" and Site.get().text_model == ""
    run("activate", Recogniser())
    running = new_case()
    use(admin, second := ready())
    assert new_case().text_model == str(second.pk)
    for expected in (str(first.pk), ""):
        assert admin.post(f"{IN_USE}back/").status_code == 202
        run("activate", Recogniser())
        assert new_case().text_model == expected
    assert [Case.objects.get(pk=case.pk).text_model for case in (earlier, running)] == ["", str(first.pk)]
    assert admin.post(f"{IN_USE}back/").status_code == 409

    assert "still running" in admin.delete(f"/api/v1/models/{first.pk}/").json()["detail"]
    Case.objects.update(ended=True)
    assert admin.delete(f"/api/v1/models/{first.pk}/").status_code == 204
    run("tidy_models")
    assert (first.folder.exists(), second.folder.exists()) == (False, True)
    assert not Case.objects.filter(text_model=first.pk).exists() and choose(admin, first).status_code == 409


@pytest.mark.parametrize(("as_compared", "cause"), [(False, "not those that were compared"), (True, "not a trained")])
def test_a_model_that_does_not_load_is_not_put_in_use(admin, as_compared, cause):
    model = ready()
    (model.folder / "understanding.safetensors").write_bytes(b"damaged")
    if as_compared:
        model.digest = model.digest_of_files()
        model.save()
    use(admin, model)
    state = admin.get(IN_USE).json()
    assert (state["model"]["id"], state["latest_change"]["state"]) == (None, "failed")
    assert cause in state["latest_change"]["error"] and cause in admin.get("/models/").text


def test_a_later_choice_overrules_one_that_is_still_loading(admin):
    waiting = actions.activate(ready(), "Sam")
    choose(admin, None)
    actions.put_in_use(waiting)
    assert Site.get().text_model == ""


def test_a_worse_or_thinly_tested_model_needs_its_cautions_accepted(admin):
    model = ready([counts(9, 1)] * 3, [counts(5, 5, false=1)] * 3)
    refusal = choose(admin, model)
    assert refusal.status_code == 409
    assert all(words in refusal.json()["detail"] for words in ("3 false ticks", "clearly worse", "thin"))
    assert admin.post(f"/models/{model.pk}/use/").status_code == 409
    assert admin.post(f"/models/{model.pk}/use/", {"accept": "on"}).status_code == 302


def test_a_model_lists_its_cases_and_says_which_have_since_been_erased(admin):
    model = ready()
    learnt = [lesson.case for lesson in model.lessons.filter(apart=False)]
    erase(learnt[0].pk)
    rule(learnt[1], 49, Redact(end=50))
    listed = admin.get(f"/api/v1/models/{model.pk}/cases/").json()
    assert {(each["case"], each["erased"]) for each in listed if each["use"] == "learnt"} == {
        (None, True), (str(learnt[1].pk), True), (str(learnt[2].pk), False),
    }  # fmt: skip
    assert "2 cases that have since been erased" in admin.get(f"/models/{model.pk}/").text
    assert "sign off 2 more" in admin.post("/api/v1/models/").json()["detail"]


def test_an_item_that_a_model_has_learnt_is_recognised_in_its_cases_alone(admin):
    model = ready()
    record_new_items(str(model.pk), ["earplugs"])
    assert recognised_by(str(model.pk)) - recognised_by("") == {"earplugs"}


def test_reviewers_may_look_and_only_administrators_act(admin):
    model, reviewer = ready(), client_as(Role.REVIEWER)
    assert "Use it" not in reviewer.get(f"/models/{model.pk}/").text
    changes = ["/models/teach/", "/models/back/", f"/models/{model.pk}/use/", "/api/v1/models/", f"{IN_USE}back/"]
    assert {reviewer.post(path).status_code for path in changes} == {choose(reviewer, model).status_code} == {403}
    for client in (client_as(Role.CLINICIAN), token_client()):
        assert client.get("/api/v1/accuracy/").status_code == 403
