"""The state of a site's models, as both the pages and the API give it."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery
from typing_extensions import TypedDict

from cdss.cases.background.jobs import CANCELLED
from cdss.cases.models import Job
from cdss.evaluation.figures import FEW_CASES
from cdss.teaching import actions, examples
from cdss.teaching.cautions import cautions_about
from cdss.teaching.comparison import Comparison
from cdss.teaching.learnt import Learnt
from cdss.teaching.models import Accuracy, Activation, Lesson, SiteModel, name_of
from cdss.teaching.scoring import Scores
from cdss.teaching.tasks import ACTIVATE, TEACH, measure

State = Literal["teaching", "ready", "in_use", "cancelled", "failed", "deleted"]


class ModelName(TypedDict):
    """The id of the standard model is null."""

    id: UUID | None
    name: str


class ModelView(TypedDict):
    id: UUID
    name: str
    created_at: datetime
    created_by: str
    state: State
    stage: str
    share_done: float
    error: str
    version: str
    cases_learnt: int
    # Of those, how many have since been erased or redacted.
    cases_erased: int
    compared_with: ModelName | None
    comparison: Comparison | None
    learnt: Learnt | None
    cautions: list[str]


class LessonView(TypedDict):
    """`case` is null once the case has been erased."""

    case: UUID | None
    started_at: datetime | None
    use: Literal["learnt", "compared"]
    erased: bool


class ActivationView(TypedDict):
    model: ModelName
    going_back: bool
    author: str
    created_at: datetime
    state: Literal["waiting", "done", "failed"]
    error: str


class InUse(TypedDict):
    model: ModelName
    cautions: list[str]
    way_back: ModelName | None
    latest_change: ActivationView | None
    cases: examples.Stock
    # Why the measuring of signed-off cases has stopped, if it has.
    measuring_error: str


class AccuracyView(TypedDict):
    """What one version of the text model alone made of the signed-off cases that it heard."""

    version: str
    model: ModelName
    first_case_at: datetime
    last_case_at: datetime
    # In the other cases the reviewer changed nothing.
    corrected_cases: int
    too_few: bool
    scores: Scores


def named(model: SiteModel | None) -> ModelName:
    return ModelName(id=model.pk if model else None, name=name_of(model))


def site_models() -> QuerySet[SiteModel]:
    """Their cases are counted in the same query."""

    def counted(lessons: QuerySet[Lesson]) -> Subquery:
        return Subquery(lessons.values(count=Func("pk", function="COUNT", output_field=IntegerField())))

    learnt = Lesson.objects.filter(model=OuterRef("pk"), apart=False)
    counts = {"cases_learnt": counted(learnt), "cases_erased": counted(learnt.erased())}
    return SiteModel.objects.select_related("compared_with").annotate(**counts)


def model_view(model: SiteModel, current: SiteModel | None) -> ModelView:
    job = None if model.comparison else Job.objects.filter(kind=TEACH, subject=model.pk).first()
    state = _state(model, current, job)
    return ModelView(
        id=model.pk,
        name=str(model),
        created_at=model.created_at,
        created_by=model.created_by,
        state=state,
        stage=model.get_stage_display() if state == "teaching" else "",
        share_done=job.share_done if job else float(bool(model.comparison)),
        error=job.error if job and state in ("teaching", "failed") else "",
        version=model.version,
        cases_learnt=model.cases_learnt,
        cases_erased=model.cases_erased,
        compared_with=named(model.compared_with) if model.comparison else None,
        comparison=model.comparison,
        learnt=model.learnt,
        cautions=cautions_about(model, current),
    )


def _state(model: SiteModel, current: SiteModel | None, job: Job | None) -> State:
    if model.stage == SiteModel.Stage.READY:
        return "in_use" if model == current else "ready"
    if model.stage == SiteModel.Stage.DELETED:
        return "deleted"
    # With no error, it finished between the two reads.
    if job and job.error and not job.due_at:
        return "cancelled" if job.error == CANCELLED else "failed"
    return "teaching"


def lessons_of(model: SiteModel) -> list[LessonView]:
    lessons = Lesson.objects.filter(model=model).order_by("apart", "case__started_at", "pk")
    erased = set(lessons.erased().values_list("pk", flat=True))
    return [
        LessonView(case=case, started_at=started_at, use="compared" if apart else "learnt", erased=pk in erased)
        for pk, case, started_at, apart in lessons.values_list("pk", "case", "case__started_at", "apart")
    ]


def activation_view(activation: Activation) -> ActivationView:
    waiting = activation.state == Activation.State.WAITING
    stopped = Job.objects.filter(kind=ACTIVATE, due_at=None).exclude(error="").first() if waiting else None
    error = stopped.error if stopped else activation.error
    return ActivationView(
        model=named(activation.model),
        going_back=activation.going_back,
        author=activation.author,
        created_at=activation.created_at,
        state="failed" if error else "waiting" if waiting else "done",
        error=error,
    )


def in_use() -> InUse:
    latest, current = Activation.objects.first(), actions.in_use()
    return InUse(
        model=named(current),
        cautions=cautions_about(current, current) if current else [],
        way_back=named(actions.before(current)) if current else None,
        latest_change=activation_view(latest) if latest else None,
        cases=examples.stock(),
        measuring_error=Job.objects.filter(kind=measure.kind).values_list("error", flat=True).first() or "",
    )


def accuracies() -> list[AccuracyView]:
    """The version that heard the latest case comes first."""
    own = {model.version: model for model in SiteModel.objects.only("number", "version").order_by("number")}
    return [
        AccuracyView(
            version=each.version,
            model=named(own.get(each.version)),
            first_case_at=each.first_case_at,
            last_case_at=each.last_case_at,
            corrected_cases=each.corrected,
            too_few=each.scores["cases"] < FEW_CASES,
            scores=each.scores,
        )
        for each in Accuracy.objects.order_by("-last_case_at")
    ]
