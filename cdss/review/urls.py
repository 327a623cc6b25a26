from django.urls import path

from cdss.review import views

urlpatterns = [
    path("cases/<uuid:case_id>/review/", views.review, name="review"),
]
