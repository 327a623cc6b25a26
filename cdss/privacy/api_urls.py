from django.urls import path

from cdss.privacy import api

urlpatterns = [
    path("retention/", api.Periods.as_view()),
    path("holds/", api.Holds.as_view()),
    path("keys/", api.Keys.as_view()),
    path("keys/backup/", api.BackupOfKeys.as_view()),
    path("audit/", api.AuditTrail.as_view()),
    path("cases/<uuid:case_id>/retention/", api.CaseRetention.as_view()),
    path("cases/<uuid:case_id>/hold/", api.CaseHold.as_view()),
    path("cases/<uuid:case_id>/erasure/", api.Erasure.as_view()),
]
