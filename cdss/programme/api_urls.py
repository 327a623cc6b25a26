from django.urls import path

from cdss.programme.api import cases, exports, uploads

UPLOAD = "cases/<uuid:case_id>/recordings/<uuid:recording_id>/"

urlpatterns = [
    path("cases/", cases.CaseList.as_view()),
    path("cases/search/", cases.CaseSearch.as_view()),
    path("dashboard/", cases.Dashboard.as_view()),
    path("registry.csv", exports.Registry.as_view(), name="registry"),
    path("cases/<uuid:case_id>/report/", exports.Report.as_view(), name="case-report"),
    path("cases/<uuid:case_id>/transcript.csv", exports.Transcript.as_view(), name="case-transcript"),
    path("cases/<uuid:case_id>/transcript.vtt", exports.Captions.as_view(), name="case-captions"),
    path("recordings/", uploads.Uploads.as_view()),
    path(UPLOAD, uploads.OneUpload.as_view()),
    path(f"{UPLOAD}cancel/", uploads.Cancel.as_view()),
    path(f"{UPLOAD}retry/", uploads.Retry.as_view()),
]
