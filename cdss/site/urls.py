from django.urls import include, path

from cdss.site import people, views

urlpatterns = [
    path("settings/", views.overview, name="settings"),
    path("settings/silent/", views.set_silent, name="set-silent"),
    path("settings/bays/", views.add_bay, name="add-bay"),
    path("settings/devices/", views.pair_device, name="pair-device"),
    path("settings/devices/<int:device_id>/remove/", views.remove_device, name="remove-device"),
    path("settings/people/", people.everybody, name="people"),
    path("settings/people/<int:person_id>/", people.one_person, name="person"),
    path("settings/people/<int:person_id>/link/", people.new_invitation, name="invite"),
    path("settings/tokens/", people.tokens, name="tokens"),
    path("settings/tokens/<int:token_id>/revoke/", people.revoke_token, name="revoke-token"),
    path("settings/identity-provider/", people.provider, name="provider"),
    path("settings/identity-provider/remove/", people.remove_provider, name="remove-provider"),
    path("authority.crt", views.authority_certificate, name="authority"),
    path("protocols/", include("cdss.site.protocols.urls")),
]
