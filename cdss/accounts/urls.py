from django.urls import path

from cdss.accounts import views

urlpatterns = [
    path("sign-in/", views.with_password, name="sign-in-with-password"),
    path("sign-in/<str:secret>/", views.with_link, name="sign-in"),
    path("oidc/start/", views.to_provider, name="oidc-start"),
    path("oidc/callback/", views.from_provider, name="oidc-callback"),
    path("password/", views.password, name="password"),
    path("sign-out/", views.sign_out, name="sign-out"),
    path("keep-alive/", views.keep_alive),
]
