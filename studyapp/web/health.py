from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.urls import path

from studyapp.models import Learner
from studyapp.web.request import Request, said


@login_not_required
def health(request: Request) -> HttpResponse:
    """Fails where the database does."""
    Learner.objects.exists()
    return said("ok", 200)


urlpatterns = [path("health/", health, name="health")]
