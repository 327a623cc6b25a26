from django.db import models


class Tally(models.Model):
    """A counter to which every process of the site adds."""

    name = models.CharField(max_length=100, primary_key=True)
    value = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.name
