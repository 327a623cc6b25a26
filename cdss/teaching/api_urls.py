from django.urls import path

from cdss.teaching import api

urlpatterns = [
    path("accuracy/", api.Accuracies.as_view()),
    path("models/", api.Models.as_view()),
    path("models/in-use/", api.ModelInUse.as_view(), name="api-model-in-use"),
    path("models/in-use/back/", api.GoBack.as_view()),
    path("models/<uuid:model_id>/", api.OneModel.as_view(), name="api-model"),
    path("models/<uuid:model_id>/cases/", api.Lessons.as_view()),
    path("models/<uuid:model_id>/cancel/", api.Cancel.as_view()),
]
