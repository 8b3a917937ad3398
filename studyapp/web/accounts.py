"""Signing in and out, joining, and one's own account."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from studyapp.models import Learner
from studyapp.reads import access
from studyapp.services import accounts
from studyapp.services.jobs import Job
from studyapp.web.request import Request

View = Callable[..., HttpResponseBase]


def with_accounts(view: View) -> View:
    @wraps(view)
    def guarded(request: Request, **names: Any) -> HttpResponseBase:
        if not settings.ACCOUNTS:
            raise Http404
        return view(request, **names)

    return guarded


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": "That name and password don’t match."
    }

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username", "")
        assert self.request
        if not accounts.may_try(name.lower()[:150], self.request.META["REMOTE_ADDR"], timezone.now()):
            raise forms.ValidationError("Too many wrong passwords. Try again in 15 minutes.")
        # Phones capitalise the first letter.
        known = access.account_named(name)
        if known:
            self.cleaned_data["username"] = known.username
        cleaned = super().clean()
        if self.user_cache:
            accounts.forget_attempts(name)
        return cleaned


class JoinForm(auth_forms.UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = Learner
        fields = ("username",)
        error_messages = {"username": {"invalid": "Leave out spaces, and signs other than . _ - + @"}}  # noqa: RUF012
        help_texts = {  # noqa: RUF012
            "username": "Letters and digits, with no spaces. The class sees it on decks that you share."
        }


class Reset(auth_views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    post_reset_login = True
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        accounts.forget_attempts(self.user.username)
        return super().form_valid(form)


@login_not_required
def join(request: Request, token: str) -> HttpResponse:
    if request.user.is_authenticated:
        name = request.learner.username
        messages.success(request, f"You are signed in as {name}. To make another account, sign out first.")
        return redirect("home")
    invitation = access.open_invites(timezone.now()).filter(token=token).first()
    if invitation is None:
        return render(request, "accounts/join.html", status=404)
    form = JoinForm(request.POST or None)
    if form.is_valid():
        learner = form.save(commit=False)
        try:
            accounts.join(invitation, learner)
        except accounts.AccountError as error:
            form.add_error(None, str(error))
        else:
            auth.login(request, learner)
            return redirect("welcome", accounts.welcome(learner).token)
    return render(request, "accounts/join.html", {"form": form})


def welcome(request: Request, token: UUID) -> HttpResponse:
    state = Job.find(request.learner, accounts.WELCOME, token).state()
    if state["status"] == "running":
        return render(request, "_job.html" if request.htmx else "accounts/welcome.html", {"state": state})
    if request.htmx:
        return HttpResponseClientRefresh()
    if state["status"] == "failed":
        messages.error(request, "The course could not be added just now. It arrives when studyapp restarts.")
    return redirect("home")


@require_POST
def sign_out(request: Request) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


def account(request: Request) -> HttpResponse:
    form = auth_forms.PasswordChangeForm(request.learner, request.POST or None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if request.POST and not _may_try(request):
        return redirect("account")
    if request.POST and "old_password" not in form.errors:
        accounts.forget_attempts(request.learner.username)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and your other devices are signed out.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


@require_POST
def delete(request: Request) -> HttpResponse:
    if not _may_try(request):
        return redirect("account")
    try:
        if not request.learner.check_password(request.POST.get("password", "")):
            raise accounts.AccountError("That is not your password, so nothing was deleted.")
        accounts.forget_attempts(request.learner.username)
        accounts.delete(request.learner)
    except accounts.AccountError as error:
        messages.error(request, str(error))
        return redirect("account")
    auth.logout(request)
    messages.success(request, "Your account is deleted.")
    return redirect("sign-in")


def _may_try(request: Request) -> bool:
    allowed = accounts.may_try(request.learner.username.lower(), request.META["REMOTE_ADDR"], timezone.now())
    if not allowed:
        messages.error(request, "Too many wrong passwords. Try again in 15 minutes.")
    return allowed


sign_in = auth_views.LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm)
urlpatterns = [
    path("sign-in/", with_accounts(sign_in), name="sign-in"),
    path("sign-out/", with_accounts(sign_out), name="sign-out"),
    path("join/<slug:token>/", with_accounts(join), name="join"),
    path("welcome/<uuid:token>/", with_accounts(welcome), name="welcome"),
    path("reset/<slug:uidb64>/<slug:token>/", with_accounts(Reset.as_view()), name="reset"),
    path("settings/account/", with_accounts(account), name="account"),
    path("settings/account/delete/", with_accounts(delete), name="account-delete"),
]
