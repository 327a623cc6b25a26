"""The settings of Django REST framework and of the schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "cdss.api.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["cdss.api.authentication.NotADevice"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser", "cdss.api.parsers.AlwaysJSON"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "cdss.api.errors.as_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Listening checklist",
    "VERSION": "1",
    "SERVE_PERMISSIONS": ["cdss.api.authentication.NotADevice"],
    "PARSER_WHITELIST": ["rest_framework.parsers.JSONParser", "rest_framework.parsers.MultiPartParser"],
    "COMPONENT_SPLIT_REQUEST": True,
}
