"""Settings come from the environment: see docs/running.md."""

import hashlib
import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext
from django.http.request import split_domain_port

from cdss import environment, logs
from cdss.api import settings as api
from cdss.data_folder import data_folder, keys_folder, secret_key

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).parent
DATA = data_folder()
SECRET_KEY = secret_key()
DEBUG = False
SITE_NAMES = os.environ.get("CDSS_NAMES", "").replace(",", " ").split()
# Where people reach a site that stands behind a proxy.
ADDRESS = environment.address()
if ADDRESS:
    SITE_NAMES.insert(0, split_domain_port(urlsplit(ADDRESS).netloc)[0])
ALLOWED_HOSTS = [*SITE_NAMES, "localhost", "127.0.0.1", "[::1]"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "axes",
    "cdss.accounts",
    "cdss.api",
    "cdss.camera",
    "cdss.cases",
    "cdss.integration",
    "cdss.live",
    "cdss.operations",
    "cdss.privacy",
    "cdss.programme",
    "cdss.review",
    "cdss.teaching",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "cdss.handler.static_files",
    "cdss.api.compression.LargeAnswers",
    "cdss.middleware.PrivateResponses",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "cdss.accounts.middleware.Guard",
    "cdss.api.middleware.Conventions",
    "cdss.middleware.KeyProblems",
    "axes.middleware.AxesMiddleware",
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
if database_url := environment.database_url():
    DATABASES = {"default": dj_database_url.parse(database_url) | {"ENGINE": "cdss.postgres"}}
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 3,
        # A server that has vanished from the network is given up within ten seconds.
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
        # And the other way round, or a machine that has vanished would keep its cases locked for two hours.
        "options": "-c tcp_user_timeout=10000 -c tcp_keepalives_idle=5 -c tcp_keepalives_interval=2",
        **DATABASES["default"].get("OPTIONS", {}),
        # The pool's pauses between tries would grow with an outage, so it gives up soon and leaves it to a request.
        "pool": {"min_size": 1, "max_size": 16, "timeout": 5, "reconnect_timeout": 1},
    }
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

CHANNEL_LAYERS: dict[str, Any] = {}
REDIS_URL = environment.redis_url()
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_connect_timeout": 2}]},
    }

STATIC_URL = "/static/"
STATIC_ROOT = PACKAGE / "static"
SERVESTATIC_MAX_AGE = 0
MEDIA_ROOT = DATA / "recordings"
KEYS = keys_folder()
STORAGES = {
    "default": {"BACKEND": "cdss.cases.files.storage.EncryptedStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_HANDLERS = ["cdss.cases.files.spooling.EncryptedUploadHandler"]
# A large upload is patient speech from its first byte, so it never passes through the shared temporary folder.
FILE_UPLOAD_TEMP_DIR = DATA / "incoming"
for folder in (MEDIA_ROOT, FILE_UPLOAD_TEMP_DIR):
    folder.mkdir(mode=0o700, exist_ok=True)
# Nor does the copy that SQLite makes to rewrite the database. It reads this once, when it is imported.
os.environ["SQLITE_TMPDIR"] = str(FILE_UPLOAD_TEMP_DIR)

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
# By name and address together, so that nobody can lock out a colleague, or a ward that shares an address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = AXES_ENABLE_RETRY_AFTER_HEADER = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
# An open screen renews its session, so only an unused one runs out.
SESSION_COOKIE_AGE = 30 * 24 * 3600
# Cookies ignore the port, so with one name a second site on this machine would sign the first one's tablets out.
SESSION_COOKIE_NAME = f"cdss-{hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:8]}"
CSRF_FAILURE_VIEW = "cdss.accounts.views.stale_form"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "blob:", "data:"],
        "media-src": ["'self'", "blob:"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}
# `cdss serve` turns it off on loopback.
HTTPS = os.environ.get("CDSS_HTTPS") != "0"
# Set by `cdss serve` when it signs its own certificate.
AUTHORITY = Path(os.environ["CDSS_AUTHORITY"]) if "CDSS_AUTHORITY" in os.environ else None
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$", "^metrics$"]
# A browser that was told this could never get past its warning to fetch a new authority's certificate.
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS and not AUTHORITY else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 10_000}}}
TIME_ZONE = environment.time_zone()
USE_I18N = False

REST_FRAMEWORK = api.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api.SPECTACULAR_SETTINGS
LOGGING = logs.LOGGING
