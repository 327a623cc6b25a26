import hashlib
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from django.db import models

from cdss.cases.models import Case
from cdss.cases.text_models import models_folder

STANDARD = "The standard model"


class Example(models.Model):
    """A case that has been signed off at some time, and how the machine did in it. It holds no speech."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="example")
    # Kept apart for comparing models, or else learnt from. It is decided once. None: it has no words to use.
    apart = models.BooleanField(null=True)
    # Some of it was redacted or erased, so no later model uses it.
    erased = models.BooleanField(default=False)
    # By which a second upload of the same words goes to the same side.
    fingerprint = models.CharField(max_length=12, blank=True, db_index=True)
    # The last event of the log that was measured.
    seq = models.PositiveIntegerField()
    # Of the text model that first read it.
    version = models.CharField(max_length=80, db_index=True)
    corrected = models.BooleanField()
    counts = models.JSONField()

    def __str__(self) -> str:
        return f"example {self.case_id}"


class Accuracy(models.Model):
    """The figures for one version of the text model, worked out ahead so that no request waits for them."""

    version = models.CharField(max_length=80, primary_key=True)
    # Of the examples that the figures rest on, to tell when they are out of date.
    digest = models.CharField(max_length=64)
    corrected = models.PositiveIntegerField()
    first_case_at = models.DateTimeField()
    last_case_at = models.DateTimeField()
    scores = models.JSONField()

    def __str__(self) -> str:
        return self.version


class SiteModel(models.Model):
    """A text model that the site has taught, or is teaching."""

    class Stage(models.TextChoices):
        WAITING = "waiting", "Waiting for a worker"
        READING = "reading", "Reading the cases"
        SPEECH = "speech", "Learning your team's speech"
        PROGRESS = "progress", "Learning the phases"
        VIDEO = "video", "Learning from video"
        COMPARING = "comparing", "Comparing it with the model in use"
        READY = "ready", "Ready"
        DELETED = "deleted", "Deleted"

    id = models.UUIDField(primary_key=True, default=uuid4)
    number = models.PositiveIntegerField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.CharField(max_length=150)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.WAITING)
    version = models.CharField(max_length=80, blank=True)
    # Of its files when they were compared.
    digest = models.CharField(max_length=64, blank=True)
    # In these two, None is the standard model.
    compared_with = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    replaced = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    comparison = models.JSONField(null=True, blank=True)
    learnt = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["-number"]

    def __str__(self) -> str:
        return f"Site model {self.number}"

    @property
    def folder(self) -> Path:
        return models_folder() / str(self.id)

    @cached_property
    def cases_learnt(self) -> int:
        return self.lessons.filter(apart=False).count()

    @cached_property
    def cases_erased(self) -> int:
        """Of those learnt."""
        return Lesson.objects.filter(model=self, apart=False).erased().count()

    def digest_of_files(self) -> str:
        digest = hashlib.sha256()
        for path in sorted(self.folder.glob("*.safetensors")):
            digest.update(path.read_bytes())
        return digest.hexdigest()


class LessonQuerySet(models.QuerySet["Lesson"]):
    def erased(self) -> "LessonQuerySet":
        return self.filter(models.Q(case=None) | models.Q(case__example__erased=True))


class Lesson(models.Model):
    """A case that a model learnt from, or was compared on. The row outlives the case, and then says only that."""

    model = models.ForeignKey(SiteModel, models.CASCADE, related_name="lessons")
    case = models.ForeignKey(Case, models.SET_NULL, null=True, related_name="+")
    apart = models.BooleanField()

    objects = LessonQuerySet.as_manager()

    def __str__(self) -> str:
        return f"lesson {self.pk}"


class Activation(models.Model):
    """A request to give new cases another model. It waits until a worker has loaded that model."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    # None is the standard model.
    model = models.ForeignKey(SiteModel, models.PROTECT, null=True, blank=True, related_name="+")
    going_back = models.BooleanField(default=False)
    author = models.CharField(max_length=150)
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"activation {self.pk}"


def name_of(model: SiteModel | None) -> str:
    return str(model or STANDARD)
