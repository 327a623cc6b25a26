from django.urls import path

from cdss.api import events, reference, views

urlpatterns = [
    path("cases/<uuid:case_id>/", views.OneCase.as_view()),
    path("cases/<uuid:case_id>/utterances/", views.Utterances.as_view()),
    path("cases/<uuid:case_id>/recordings/", views.Recordings.as_view()),
    path("cases/<uuid:case_id>/analysis/", views.Analysis.as_view()),
    path("cases/<uuid:case_id>/events/", events.Events.as_view()),
    path("schema/", reference.Schema.as_view(), name="api-schema"),
    path("docs/", reference.page, name="api-docs"),
]
