from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from studyapp.web.request import said


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return said("This page is out of date, or cookies are blocked. Reload it and try again.", 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return said("That is no longer here. It may have been deleted.", 404)
    return render(request, "404.html", status=404)
