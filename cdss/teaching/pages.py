from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cdss.accounts.access import Access, needs
from cdss.accounts.roles import Ability
from cdss.cases.errors import RefusedError
from cdss.evaluation.figures import FEW_CASES
from cdss.teaching import actions, describing, tables
from cdss.teaching.api import READERS
from cdss.teaching.describing import site_models
from cdss.teaching.measuring import MOST_MEASURED
from cdss.teaching.models import Activation, SiteModel

MODELS_LISTED, CHANGES_LISTED = 30, 10


@needs(*READERS, what="Opened the models")
def overview(request: HttpRequest) -> HttpResponse:
    return _overview(request)


@needs(*READERS, what="Opened a model")
def one_model(request: HttpRequest, model_id: UUID) -> HttpResponse:
    return _one_model(request, model_id)


@needs(Ability.MANAGE_MODELS, what="Began teaching a model")
@require_POST
def teach(request: HttpRequest) -> HttpResponse:
    try:
        return redirect("model", actions.teach(_author(request)).pk)
    except RefusedError as error:
        return _overview(request, str(error))


@needs(Ability.MANAGE_MODELS, what="Went back to the earlier model")
@require_POST
def go_back(request: HttpRequest) -> HttpResponse:
    return _for_site(request, lambda: actions.go_back(_author(request)))


@needs(Ability.MANAGE_MODELS, what="Chose the model in use")
@require_POST
def use_standard(request: HttpRequest) -> HttpResponse:
    return _for_site(request, lambda: actions.activate(None, _author(request)))


@needs(Ability.MANAGE_MODELS, what="Chose the model in use")
@require_POST
def use(request: HttpRequest, model_id: UUID) -> HttpResponse:
    accepted = "accept" in request.POST
    return _for_model(request, model_id, lambda model: actions.activate(model, _author(request), accepted))


@needs(Ability.MANAGE_MODELS, what="Cancelled teaching a model")
@require_POST
def cancel(request: HttpRequest, model_id: UUID) -> HttpResponse:
    return _for_model(request, model_id, actions.cancel)


@needs(Ability.MANAGE_MODELS, what="Deleted a model")
@require_POST
def delete(request: HttpRequest, model_id: UUID) -> HttpResponse:
    return _for_model(request, model_id, actions.delete)


def _author(request: HttpRequest) -> str:
    return Access.of(request.user).name


def _for_site(request: HttpRequest, action: Callable[[], object]) -> HttpResponse:
    try:
        action()
    except RefusedError as error:
        return _overview(request, str(error))
    return redirect("models")


def _for_model(request: HttpRequest, model_id: UUID, action: Callable[[SiteModel], object]) -> HttpResponse:
    try:
        action(get_object_or_404(SiteModel, pk=model_id))
    except RefusedError as error:
        return _one_model(request, model_id, str(error))
    return redirect("models")


def _overview(request: HttpRequest, refusal: str = "") -> HttpResponse:
    current, accuracies = actions.in_use(), describing.accuracies()
    models = [describing.model_view(model, current) for model in site_models()[:MODELS_LISTED]]
    chosen = [each for each in accuracies if each["version"] == request.GET.get("version")]
    accuracy = next(iter(chosen or accuracies), None)
    changes = Activation.objects.filter(state=Activation.State.DONE).select_related("model")[:CHANGES_LISTED]
    context = {
        "refusal": refusal,
        "in_use": describing.in_use(),
        "models": models,
        "under_way": next((model for model in models if model["state"] == "teaching"), None),
        "changes": [describing.activation_view(change) for change in changes],
        "accuracies": accuracies,
        "accuracy": accuracy,
        "tables": accuracy and tables.of_accuracy(accuracy["scores"]),
        "few_cases": FEW_CASES,
        "most_measured": MOST_MEASURED,
    }
    return render(request, "teaching/overview.html", context, status=409 if refusal else 200)


def _one_model(request: HttpRequest, model_id: UUID, refusal: str = "") -> HttpResponse:
    model = get_object_or_404(site_models(), pk=model_id)
    lessons = describing.lessons_of(model)
    context = {
        "refusal": refusal,
        "model": describing.model_view(model, actions.in_use()),
        "tables": model.comparison and model.learnt and tables.of_comparison(model.comparison, model.learnt),
        "lessons": {
            title: [lesson for lesson in lessons if lesson["use"] == use]
            for use, title in (("learnt", "Cases that it learnt from"), ("compared", "Cases kept apart to compare it"))
        },
    }
    return render(request, "teaching/model.html", context, status=409 if refusal else 200)
