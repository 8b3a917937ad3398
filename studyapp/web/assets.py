import gzip
from functools import cache
from importlib.resources import files

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control


@cache
def packed_plotly() -> bytes:
    """Compressed once: doing it for each request takes almost half a second."""
    return gzip.compress((files("plotly") / "package_data" / "plotly.min.js").read_bytes(), 6)


@cache_control(public=True, max_age=365 * 86400, immutable=True)
def plotly(request: HttpRequest, version: str) -> HttpResponse:
    return HttpResponse(
        packed_plotly(), "text/javascript; charset=utf-8", headers={"Content-Encoding": "gzip"}
    )
