from django.urls import include, path

from cdss.health import healthz

WITH_API = ("integration", "privacy", "programme", "review", "site", "teaching")

urlpatterns = [
    path("healthz", healthz),
    path("api/v1/", include("cdss.api.urls")),
    *(path("api/v1/", include(f"cdss.{app}.api_urls")) for app in WITH_API),
    *(path("", include(f"cdss.{app}.urls")) for app in ("accounts", "camera", "live", "operations", *WITH_API)),
]
handler404 = "cdss.api.errors.not_found"
handler500 = "cdss.api.errors.server_error"
