import errno
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from studyapp.web.request import said, wants_page


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return said("This page is out of date, or cookies are blocked. Reload it and try again.", 403)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        remedy = "Set STUDYAPP_URL to it." if settings.ACCOUNTS else "Without accounts, use 127.0.0.1."
        return said(f"studyapp is not set up for this address. {remedy}", 400)
    return said("That request is too large, or can’t be read.", 400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not wants_page(request):
        return said("That is no longer here. It may have been deleted.", 404)
    return render(request, "404.html", status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return said("The server’s disk is full.", 503)
    if isinstance(error, OperationalError | InterfaceError):
        return said(
            "The database can’t be used just now. It may be restarting, or its disk may be full.", 503
        )
    return HttpResponse(render_to_string("500.html"), status=500)
