from cdss.integration.models.charts import ChartCopy, Charting, FhirServer, Identity
from cdss.integration.models.monitors import Monitor, MonitorPort
from cdss.integration.models.webhooks import AnnouncedAlert, Delivery, EventType, Webhook

__all__ = [
    "AnnouncedAlert",
    "ChartCopy",
    "Charting",
    "Delivery",
    "EventType",
    "FhirServer",
    "Identity",
    "Monitor",
    "MonitorPort",
    "Webhook",
]
