from django.urls import path

from cdss.camera import views

urlpatterns = [
    path("settings/cameras/", views.overview, name="cameras"),
    path("settings/cameras/<int:bay_id>/", views.allow, name="allow-camera"),
]
