"""Each module of views lists its own addresses."""

from django.urls import include, path

MODULES = (
    "assets",
    "cards",
    "concepts",
    "decks",
    "demos",
    "editor",
    "home",
    "imports",
    "preferences",
    "speech",
    "study",
)

urlpatterns = [path("", include(f"studyapp.web.{name}")) for name in MODULES]
handler404 = "studyapp.web.errors.not_found"
