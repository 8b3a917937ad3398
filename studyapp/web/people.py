"""The admin's page: invitations and reset links. No mail is sent; the admin passes the links on."""

from django import forms
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.http import require_POST

from studyapp.reads import access
from studyapp.services import accounts
from studyapp.web.accounts import with_accounts
from studyapp.web.request import Request


class InviteForm(forms.Form):
    places = forms.IntegerField(label="For how many people", min_value=1, max_value=2000, initial=30)
    days = forms.IntegerField(label="Valid for how many days", min_value=1, max_value=90, initial=7)


def people(request: Request) -> HttpResponse:
    learners, now = access.people(request.learner), timezone.now()
    form = InviteForm(request.POST or None, label_suffix="")
    if form.is_valid():
        accounts.invite(now=now, **form.cleaned_data)
        return redirect("people")
    invites = [
        (invite, _link(request, reverse("join", args=[invite.token])))
        for invite in access.open_invites(now).order_by("-pk")
    ]
    return render(request, "accounts/people.html", {"form": form, "invites": invites, "learners": learners})


@require_POST
def withdraw(request: Request, invite_id: int) -> HttpResponse:
    access.require_admin(request.learner)
    accounts.withdraw(invite_id)
    return redirect("people")


@require_POST
def reset_link(request: Request, learner_id: int) -> HttpResponse:
    learner = get_object_or_404(access.people(request.learner), pk=learner_id)
    names = [urlsafe_base64_encode(str(learner.pk).encode()), default_token_generator.make_token(learner)]
    link = _link(request, reverse("reset", args=names))
    help_text = "It works once, within a day. Give it only to them."
    return render(request, "accounts/_link.html", {"link": link, "label": "Reset link", "help": help_text})


def _link(request: Request, address: str) -> str:
    """The admin may be at 127.0.0.1, which nobody else can reach."""
    site = settings.SITE_URL
    return f"{site.scheme}://{site.netloc}{address}" if site.hostname else request.build_absolute_uri(address)


urlpatterns = [
    path("settings/people/", with_accounts(people), name="people"),
    path("settings/people/<int:learner_id>/reset/", with_accounts(reset_link), name="reset-link"),
    path("settings/invites/<int:invite_id>/withdraw/", with_accounts(withdraw), name="invite-withdraw"),
]
