from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api import views

urlpatterns = [
    path("cases/", views.Cases.as_view()),
    path("cases/<uuid:case_id>/", views.OneCase.as_view()),
    path("cases/<uuid:case_id>/utterances/", views.Utterances.as_view()),
    path("cases/<uuid:case_id>/recordings/", views.Recordings.as_view()),
    path("cases/<uuid:case_id>/analysis/", views.Analysis.as_view()),
    path("schema/", needs(Ability.SIGNED_IN)(SpectacularJSONAPIView.as_view()), name="api-schema"),
]
