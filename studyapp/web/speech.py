from urllib.parse import quote

from django.http import Http404, HttpResponse, JsonResponse
from django.urls import path

from studyapp.reads import access
from studyapp.services import voices
from studyapp.speech.voices import SpeechBusy, SpeechUnavailable, Voice
from studyapp.web.request import Request, said


def passages(request: Request, card_id: int, side: int) -> HttpResponse:
    parts, language = voices.reading(access.card(request.learner, card_id), back=bool(side))
    return JsonResponse({"language": language, "passages": [part._asdict() for part in parts]})


def clip(request: Request, card_id: int, side: int, index: int) -> HttpResponse:
    parts, language = voices.reading(access.card(request.learner, card_id), back=bool(side))
    if index >= len(parts):
        raise Http404
    try:
        made = voices.speaker().clip(parts[index].words, Voice(language=language))
    except SpeechBusy as error:
        return said(str(error), 429)
    except SpeechUnavailable as error:
        return said(str(error), 501)
    return HttpResponse(made.path.read_bytes(), "audio/wav", headers={"X-Notice": quote(made.notice)})


urlpatterns = [
    path("cards/<int:card_id>/speech/<int:side>/", passages, name="speech"),
    path("cards/<int:card_id>/speech/<int:side>/<int:index>.wav", clip, name="speech-clip"),
]
