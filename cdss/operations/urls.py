from django.urls import path

from cdss.operations import views

urlpatterns = [
    path("readyz", views.readyz),
    path("metrics", views.Metrics.as_view()),
    path("settings/system/", views.system, name="system"),
]
