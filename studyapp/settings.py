import os
from typing import Any

import dj_database_url

from studyapp import paths

DATA_DIR = paths.data_dir()
SECRET_KEY = paths.secret_key(DATA_DIR)
DEBUG = False
ACCOUNTS = os.environ.get("STUDYAPP_ACCOUNTS", "").lower() in ("1", "true", "yes", "on")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "studyapp",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "studyapp.web.middleware.policy_headers",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "studyapp.web.middleware.sign_in",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "studyapp.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.BUNDLED / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
            ],
            "libraries": {name: f"studyapp.web.templatetags.{name}" for name in ("cards", "ui")},
        },
    }
]

database: dict[str, Any]
if os.environ.get("DATABASE_URL"):
    database = dict(dj_database_url.config())
    database["OPTIONS"] = database.get("OPTIONS", {}) | {"pool": True}
else:
    database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "studyapp.sqlite3",
        "CONN_MAX_AGE": None,
        # Without all three, writers that meet fail instead of taking turns.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
DATABASES = {"default": database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
AUTH_USER_MODEL = "studyapp.Learner"

STATIC_URL = f"/static/{paths.static_fingerprint()}/"
STATICFILES_DIRS = [paths.BUNDLED / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 86400
MEDIA_ROOT = DATA_DIR / "media"

# Other local projects share the host name, and so the cookies.
CSRF_COOKIE_NAME = "studyapp_csrf"
CSRF_FAILURE_VIEW = "studyapp.web.errors.csrf_failure"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000_000

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
