from django.urls import path

from cdss.privacy import views

urlpatterns = [
    path("set-up/", views.periods, {"setting_up": True}, name="set-up"),
    path("settings/retention/", views.periods, name="retention"),
    path("settings/keys/", views.keys, name="keys"),
    path("settings/keys/backup/", views.back_up_keys, name="back-up-keys"),
    path("settings/keys/rotate/", views.rotate_key, name="rotate-key"),
    path("settings/audit/", views.audit_trail, name="audit"),
    path("cases/<uuid:case_id>/privacy/", views.of_case, name="case-privacy"),
    path("cases/<uuid:case_id>/privacy/lift-hold/", views.lift_hold, name="lift-hold"),
    path("cases/<uuid:case_id>/privacy/erase/", views.erase, name="erase"),
]
