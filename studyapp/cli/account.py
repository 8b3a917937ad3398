"""Whose cards a command is about."""

from argparse import ArgumentParser, Namespace

from studyapp.cli import Failure
from studyapp.models import Learner
from studyapp.services import learners


def add_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--account", metavar="NAME", help="on a site with accounts; default: the first")


def chosen(args: Namespace) -> Learner:
    if not args.account:
        return learners.local_learner()
    if learner := Learner.objects.filter(username__iexact=args.account, is_active=True).first():
        return learner
    raise Failure(f"No account is called {args.account!r}.")
