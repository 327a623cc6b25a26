from django.urls import path

from cdss.site.api import people, protocols, settings, tokens

urlpatterns = [
    path("me/", people.Caller.as_view()),
    path("settings/", settings.Settings.as_view()),
    path("bays/", settings.Bays.as_view()),
    path("devices/", settings.Devices.as_view()),
    path("devices/<int:device_id>/", settings.OneDevice.as_view()),
    path("people/", people.People.as_view()),
    path("people/<int:person_id>/", people.OnePerson.as_view()),
    path("people/<int:person_id>/link/", people.Invitation.as_view()),
    path("identity-provider/", people.IdentityProvider.as_view()),
    path("tokens/", tokens.Tokens.as_view()),
    path("tokens/<int:token_id>/", tokens.OneToken.as_view()),
    path("protocols/<str:kind>/", protocols.CurrentProtocol.as_view()),
    path("protocols/<str:kind>/preview/", protocols.DraftPreview.as_view()),
    path("protocols/<str:kind>/versions/", protocols.Versions.as_view()),
    path("protocols/<str:kind>/versions/<int:number>/", protocols.OneVersion.as_view()),
]
