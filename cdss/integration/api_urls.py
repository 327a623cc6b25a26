from django.urls import path

from cdss.integration.api import bedside, charts, settings

urlpatterns = [
    path("bays/<int:bay_id>/case/", bedside.CaseOfBay.as_view()),
    path("cases/<uuid:case_id>/entries/", bedside.Entries.as_view()),
    path("cases/<uuid:case_id>/moves/", bedside.Moves.as_view()),
    path("cases/<uuid:case_id>/end/", bedside.Ending.as_view()),
    path("cases/<uuid:case_id>/view/", bedside.TabletView.as_view()),
    path("cases/<uuid:case_id>/identity/", charts.CaseIdentity.as_view()),
    path("cases/<uuid:case_id>/chart/", charts.CaseChart.as_view()),
    path("cases/<uuid:case_id>/fhir/", charts.CaseBundle.as_view(), name="case-fhir"),
    path("fhir-server/", settings.Server.as_view()),
    path("webhooks/", settings.Webhooks.as_view()),
    path("webhooks/<uuid:webhook_id>/", settings.OneWebhook.as_view()),
    path("webhooks/<uuid:webhook_id>/secret/", settings.WebhookSecret.as_view()),
    path("webhooks/<uuid:webhook_id>/ping/", settings.Ping.as_view()),
    path("deliveries/", settings.Deliveries.as_view()),
    path("deliveries/<int:delivery_id>/retry/", settings.Redelivery.as_view()),
    path("monitor-port/", settings.Port.as_view()),
    path("monitors/", settings.Monitors.as_view()),
    path("monitors/<int:monitor_id>/", settings.OneMonitor.as_view()),
]
