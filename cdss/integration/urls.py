from django.urls import path

from cdss.integration import views

urlpatterns = [
    path("integrations/", views.overview, name="integrations"),
    path("integrations/fhir/", views.server, name="fhir-server"),
    path("integrations/webhooks/new/", views.webhook, name="new-webhook"),
    path("integrations/webhooks/<uuid:webhook_id>/", views.webhook, name="webhook"),
    path("integrations/deliveries/", views.deliveries, name="deliveries"),
    path("integrations/deliveries/<int:delivery_id>/retry/", views.send_again, name="send-again"),
    path("integrations/port/", views.port, name="monitor-port"),
    path("integrations/monitors/new/", views.monitor, name="new-monitor"),
    path("integrations/monitors/<int:monitor_id>/", views.monitor, name="monitor"),
]
