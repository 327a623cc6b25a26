from django.db import models

from cdss.protocol.definition import Protocol


class Site(models.Model):
    """The settings that an administrator changes in the browser. There is one row."""

    silent = models.BooleanField(
        "Silent mode", default=False, help_text="New cases record their alerts without showing them, for a trial."
    )

    # The text model that new cases get: see Case.text_model.
    text_model = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return "site"

    @classmethod
    def get(cls) -> "Site":
        return cls.objects.get_or_create(pk=1)[0]


class ProtocolVersion(models.Model):
    """A published protocol. It never changes, since cases point to it."""

    class Kind(models.TextChoices):
        ADULT = "adult"
        PAEDIATRIC = "paediatric"

    kind = models.CharField(max_length=10, choices=Kind)
    number = models.PositiveIntegerField()
    document = models.JSONField()
    published_at = models.DateTimeField(auto_now_add=True)
    # Empty for the version that came with the product.
    published_by = models.CharField(max_length=150, blank=True)

    class Meta:
        ordering = ["kind", "-number"]
        constraints = [models.UniqueConstraint(fields=["kind", "number"], name="one_protocol_a_number")]

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"

    @property
    def protocol(self) -> Protocol:
        return Protocol.model_validate(self.document)
