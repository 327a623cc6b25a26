from django.urls import path

from cdss.teaching import pages

urlpatterns = [
    path("models/", pages.overview, name="models"),
    path("models/teach/", pages.teach, name="teach-model"),
    path("models/back/", pages.go_back, name="model-back"),
    path("models/standard/", pages.use_standard, name="use-standard-model"),
    path("models/<uuid:model_id>/", pages.one_model, name="model"),
    path("models/<uuid:model_id>/use/", pages.use, name="use-model"),
    path("models/<uuid:model_id>/cancel/", pages.cancel, name="cancel-model"),
    path("models/<uuid:model_id>/delete/", pages.delete, name="delete-model"),
]
