import ipaddress
from collections.abc import Callable
from urllib.parse import unquote

from django.http import HttpResponse
from django.middleware.csrf import get_token

from studyapp.services import learners
from studyapp.web.request import Request, said

Handler = Callable[[Request], HttpResponse]

# Plotly sets inline styles and draws heat maps as data URLs. Cards hold a remote picture only as a
# button, which the learner must press.
POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob: https:; "
    "media-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def policy_headers(get_response: Handler) -> Handler:
    def middleware(request: Request) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("X-Frame-Options", "DENY")
        # Going back must not show counts or cards from before a review.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def sign_in(get_response: Handler) -> Handler:
    def middleware(request: Request) -> HttpResponse:
        if not ipaddress.ip_address(request.META["REMOTE_ADDR"]).is_loopback:
            return said("Without accounts, studyapp answers only on its own computer.", 403)
        request.learner = learners.local_learner()
        learners.follow_zone(request.learner, unquote(request.COOKIES.get("studyapp_zone", "")))
        # Scripts read the token from its cookie.
        if "CSRF_COOKIE" not in request.META:
            get_token(request)
        return get_response(request)

    return middleware
