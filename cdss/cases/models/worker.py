from django.db import models


class Worker(models.Model):
    """A process of the background work, as it last reported itself."""

    name = models.CharField(primary_key=True, max_length=300)
    queues = models.JSONField()
    # The database's time and the process's own. Leases hold only while the clocks agree.
    seen_at = models.DateTimeField()
    clock = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
