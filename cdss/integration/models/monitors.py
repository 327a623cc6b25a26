from ipaddress import ip_address, ip_network

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, validate_ipv46_address
from django.db import models

from cdss.accounts.models import Bay

MOST_ADDRESSES = 2**16


def check_sender(text: str) -> None:
    try:
        network = ip_network(text)
    except ValueError:
        raise ValidationError("Give an IP address, or a network such as 10.20.30.0/28.") from None
    if network.version == 4 and network.num_addresses > MOST_ADDRESSES:
        raise ValidationError("That network is too wide to be a list of senders.")


class MonitorPort(models.Model):
    """Where monitors connect. There is one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    enabled = models.BooleanField("Listen for monitors", default=False)
    host = models.CharField("On this address", max_length=45, default="127.0.0.1", validators=[validate_ipv46_address])
    port = models.PositiveIntegerField(default=2575, validators=[MinValueValidator(1), MaxValueValidator(65535)])
    # These are the listener's to write.
    listening = models.BooleanField(default=False, editable=False)
    problem = models.CharField(max_length=200, blank=True, editable=False)
    refusal = models.CharField(max_length=400, blank=True, editable=False)
    refused_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return f"{self.host} port {self.port}"

    @classmethod
    def get(cls) -> "MonitorPort":
        return cls.objects.get_or_create(pk=1)[0]


class Monitor(models.Model):
    """A listed sender, and the bay that one of its beds stands for. A gateway has a row for each bed."""

    name = models.CharField(max_length=60)
    address = models.CharField("Sender's IP address", max_length=50, validators=[check_sender])
    application = models.CharField("Application (MSH-3)", max_length=100, blank=True)
    bed = models.CharField("Bed (PV1-3)", max_length=100, blank=True)
    bay = models.ForeignKey(Bay, models.CASCADE, related_name="+")
    heard_at = models.DateTimeField(null=True, editable=False)
    outcome = models.CharField(max_length=200, blank=True, editable=False)
    # The time in its last message, and how far its clock is behind the server's.
    stamped_at = models.DateTimeField(null=True, editable=False)
    behind_s = models.FloatField(default=0, editable=False)

    class Meta:
        ordering = ["bay", "pk"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.bed = self.bed.rstrip("^")
        rivals = Monitor.objects.filter(bed__iexact=self.bed).exclude(pk=self.pk).exclude(bay=self.bay_id or 0)
        if any(self._shares_senders(rival) for rival in rivals):
            raise ValidationError({"bed": "This sender's bed already stands for another bay."})

    def sends_from(self, address: str) -> bool:
        peer = ip_address(address)
        return (getattr(peer, "ipv4_mapped", None) or peer) in ip_network(self.address)

    def _shares_senders(self, other: "Monitor") -> bool:
        applications = {self.application.casefold(), other.application.casefold()} - {""}
        try:
            return len(applications) < 2 and ip_network(self.address).overlaps(ip_network(other.address))
        except ValueError:
            return False
