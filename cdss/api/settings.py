"""The settings of Django REST framework and of the schema."""

import os

REQUESTS_A_MINUTE = int(os.environ.get("CDSS_REQUESTS_A_MINUTE", 12_000))

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "cdss.api.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["cdss.accounts.api.Declared"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser", "cdss.api.parsers.AlwaysJSON"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "cdss.api.parsers.IgnoreAccept",
    "DEFAULT_THROTTLE_CLASSES": ["cdss.api.throttling.RequestsAMinute"],
    "DEFAULT_SCHEMA_CLASS": "cdss.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "cdss.api.errors.as_response",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Listening checklist",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "PARSER_WHITELIST": ["rest_framework.parsers.JSONParser", "rest_framework.parsers.MultiPartParser"],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["cdss.api.schema.fill_shapes"],
}
