"""What an administrator does with models: teach, cancel, activate, go back and delete."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, Max, Q

from cdss.cases.background import jobs
from cdss.cases.background.tasks import THE_SITE
from cdss.cases.errors import ConflictError
from cdss.cases.models import Case, Job, Site
from cdss.teaching import examples
from cdss.teaching.cautions import cautions_about
from cdss.teaching.models import Activation, SiteModel, name_of
from cdss.teaching.tasks import ACTIVATE, TEACH, tidy


@contextmanager
def site_locked() -> Iterator[Site]:
    with transaction.atomic():
        yield Site.objects.select_for_update().get(pk=Site.get().pk)


def in_use() -> SiteModel | None:
    folder = Site.get().text_model
    return SiteModel.objects.filter(pk=folder).first() if folder else None


def before(model: SiteModel) -> SiteModel | None:
    """The model to go back to from this one."""
    return model.replaced if model.replaced and model.replaced.stage == SiteModel.Stage.READY else None


def teach(author: str) -> SiteModel:
    with site_locked():
        if Job.objects.filter(kind=TEACH, due_at__isnull=False).exists():
            raise ConflictError("a model is already being taught: wait for it, or cancel it")
        check_stock()
        number = SiteModel.objects.aggregate(last=Max("number", default=0))["last"] + 1
        model = SiteModel.objects.create(number=number, created_by=author)
        jobs.request(None, TEACH, model.pk, Job.Queue.TRAINING)
        return model


def check_stock() -> None:
    stock = examples.stock()
    if stock["lacking"] > stock["unmeasured"]:
        raise ConflictError(
            f"teaching needs {examples.FEWEST_A_SIDE} signed-off cases to learn from and as many kept apart: "
            f"sign off {stock['lacking'] - stock['unmeasured']} more"
        )


def cancel(model: SiteModel) -> None:
    with site_locked():
        model.refresh_from_db()
        if model.stage == SiteModel.Stage.READY or not jobs.cancel(TEACH, model.pk):
            raise ConflictError(f"{model} is not being taught")
        tidy.request()


def activate(model: SiteModel | None, author: str, despite_cautions: bool = False) -> Activation:
    """None is the standard model."""
    with site_locked():
        if model:
            model.refresh_from_db()
            if model.stage != SiteModel.Stage.READY:
                raise ConflictError(f"{model} cannot be used: it was deleted, or its teaching has not finished")
            if not despite_cautions and (cautions := cautions_about(model, in_use())):
                raise ConflictError(f"to use {model}, confirm that you accept this: {' '.join(cautions)}")
        return _request(model, author, going_back=False)


def go_back(author: str) -> Activation:
    with site_locked():
        if (current := in_use()) is None:
            raise ConflictError("the standard model is in use, so there is none to go back to")
        return _request(before(current), author, going_back=True)


def _request(model: SiteModel | None, author: str, going_back: bool) -> Activation:
    """The latest request is the only one that counts."""
    waiting = Activation.objects.filter(state=Activation.State.WAITING)
    if not waiting.delete()[0] and model == in_use():
        raise ConflictError(f"{name_of(model)} is already in use")
    activation = Activation.objects.create(model=model, author=author, going_back=going_back)
    if model is None or model == in_use():
        # It is loaded already, so this way back needs no worker.
        put_in_use(activation)
    else:
        jobs.request(None, ACTIVATE, THE_SITE, Job.Queue.CHORES)
    return activation


def put_in_use(activation: Activation) -> None:
    """Cases that have begun keep the model that they began with."""
    with site_locked() as site:
        if not Activation.objects.filter(pk=activation.pk).update(state=Activation.State.DONE):
            return
        activation.state, model, current = Activation.State.DONE, activation.model, in_use()
        if model and model != current and not activation.going_back:
            SiteModel.objects.filter(pk=model.pk).update(replaced=current)
        site.text_model = str(model.pk) if model else ""
        site.save(update_fields=["text_model"])


def delete(model: SiteModel) -> None:
    """Its files go. The record of what it learnt from, and how it did, stays."""
    with site_locked() as site:
        if model == in_use() or Activation.objects.filter(model=model, state=Activation.State.WAITING).exists():
            raise ConflictError(f"{model} is in use: go back to another model first")
        cases = Case.objects.filter(text_model=str(model.pk))
        being_read = Q(jobs__queue__in=Job.RECOGNITION, jobs__due_at__isnull=False)
        if cases.filter(Q(live=True, ended=False) | being_read).exists():
            raise ConflictError(f"a case that is still running uses {model}: delete it once that case has ended")
        # What was made of these cases stays. Words that are corrected later are read by the model in use.
        cases.update(text_model=site.text_model, revision=F("revision") + 1)
        jobs.cancel(TEACH, model.pk)
        SiteModel.objects.filter(pk=model.pk).update(stage=SiteModel.Stage.DELETED)
        tidy.request()
