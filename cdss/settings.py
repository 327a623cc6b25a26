"""Settings come from the environment: see docs/running.md."""

import os
from pathlib import Path
from typing import Any

import dj_database_url
import django_stubs_ext
from tzlocal import get_localzone_name

from cdss.api import settings as api
from cdss.data_folder import data_folder, keys_folder, secret_key

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).parent
DATA = data_folder()
SECRET_KEY = secret_key()
DEBUG = False
SITE_NAMES = os.environ.get("CDSS_NAMES", "").replace(",", " ").split()
ALLOWED_HOSTS = [*SITE_NAMES, "localhost", "127.0.0.1", "[::1]"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "cdss.accounts",
    "cdss.camera",
    "cdss.cases",
    "cdss.integration",
    "cdss.live",
    "cdss.privacy",
    "cdss.programme",
    "cdss.review",
    "cdss.teaching",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "cdss.middleware.PrivateResponses",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "cdss.accounts.middleware.Guard",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
# The redirect would turn a POST into a GET, and lose what it carried.
APPEND_SLASH = False
ROOT_URLCONF = "cdss.urls"
ASGI_APPLICATION = "cdss.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "OPTIONS": {"context_processors": ["django.template.context_processors.request", "cdss.menu.menu"]},
    }
]

DATABASES: dict[str, Any]
if database_url := os.environ.get("CDSS_DATABASE_URL"):
    DATABASES = {"default": dj_database_url.parse(database_url) | {"OPTIONS": {"pool": {"max_size": 20}}}}
else:
    (DATA / "cdss.sqlite3").touch(mode=0o600)
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA / "cdss.sqlite3",
            # IMMEDIATE takes the write lock at the start, so that writers queue instead of failing halfway.
            # secure_delete overwrites what is deleted, which would otherwise stay in the file's free pages.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            },
            # Threads share the test database, which one in memory does not allow.
            "TEST": {"NAME": DATA / "test.sqlite3"},
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
if redis_url := os.environ.get("CDSS_REDIS_URL"):
    # redis-py would otherwise time out the layer's idle, blocking reads.
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.core.RedisChannelLayer",
        "CONFIG": {"hosts": [{"address": redis_url, "socket_timeout": 30}]},
    }

STATIC_URL = "/static/"
STATIC_ROOT = PACKAGE / "static"
SERVESTATIC_MAX_AGE = 0
MEDIA_ROOT = DATA / "recordings"
KEYS = keys_folder()
STORAGES = {
    "default": {"BACKEND": "cdss.cases.storage.EncryptedStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_HANDLERS = ["cdss.cases.spooling.EncryptedUploadHandler"]
# A large upload is patient speech from its first byte, so it never passes through the shared temporary folder.
FILE_UPLOAD_TEMP_DIR = DATA / "incoming"
for folder in (MEDIA_ROOT, FILE_UPLOAD_TEMP_DIR):
    folder.mkdir(mode=0o700, exist_ok=True)

# An open screen renews its session, so only an unused one runs out.
SESSION_COOKIE_AGE = 30 * 24 * 3600
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = bool(os.environ.get("CDSS_HTTPS"))
# Set by `cdss serve` when it signs its own certificate.
AUTHORITY = Path(os.environ["CDSS_AUTHORITY"]) if "CDSS_AUTHORITY" in os.environ else None
TIME_ZONE = get_localzone_name() or "UTC"
USE_I18N = False

REST_FRAMEWORK = api.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api.SPECTACULAR_SETTINGS

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "cdss.logs.DiscreetFormatter", "fmt": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Its warnings quote the address of each refused request, and a sign-in link is an address.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
