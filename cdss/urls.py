from django.urls import include, path

from cdss.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("api/v1/", include("cdss.api.urls")),
    path("", include("cdss.accounts.urls")),
    path("", include("cdss.camera.urls")),
    path("", include("cdss.integration.urls")),
    path("", include("cdss.live.urls")),
    path("", include("cdss.privacy.urls")),
    path("", include("cdss.programme.urls")),
    path("", include("cdss.review.urls")),
    path("", include("cdss.site.urls")),
    path("", include("cdss.teaching.urls")),
]
handler404 = "cdss.api.errors.not_found"
