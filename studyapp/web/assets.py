import gzip
import mimetypes
from functools import cache
from importlib.resources import files

from django.conf import settings
from django.http import FileResponse, Http404, HttpResponse
from django.urls import path, re_path
from django.views.decorators.cache import cache_control

from studyapp.reads import access
from studyapp.web.request import Request

YEAR = 365 * 86400


@cache
def packed_plotly() -> bytes:
    """Compressed once: doing it for each request takes almost half a second."""
    return gzip.compress((files("plotly") / "package_data" / "plotly.min.js").read_bytes(), 6)


@cache_control(public=True, max_age=YEAR, immutable=True)
def plotly(request: Request, version: str) -> HttpResponse:
    return HttpResponse(
        packed_plotly(), "text/javascript; charset=utf-8", headers={"Content-Encoding": "gzip"}
    )


@cache_control(private=True, max_age=YEAR, immutable=True)
def media(request: Request, name: str) -> FileResponse:
    file = settings.MEDIA_ROOT / name
    if not access.may_see_media(request.learner, name) or not file.is_file():
        raise Http404
    kind = mimetypes.guess_type(name)[0] or ""
    shown = kind.startswith(("image/", "audio/", "video/"))
    response = FileResponse(file.open("rb"), content_type=kind if shown else "application/octet-stream")
    # An SVG that is opened on its own could otherwise run scripts as this site.
    response["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    return response


urlpatterns = [
    path("plotly-<str:version>.js", plotly, name="plotly"),
    re_path(r"^media/(?P<name>[0-9a-f]{32}(?:\.[a-z0-9]{1,10})?)$", media, name="media"),
]
