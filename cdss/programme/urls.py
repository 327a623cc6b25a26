from django.urls import path

from cdss.programme import pages

urlpatterns = [
    path("cases/", pages.cases, name="cases"),
    path("dashboard/", pages.dashboard, name="dashboard"),
]
