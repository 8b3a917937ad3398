"""Whose cards a command is about."""

from argparse import ArgumentParser, Namespace

from studyapp.cli import Failure
from studyapp.models import Learner
from studyapp.reads import access
from studyapp.services import learners


def add_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--account", metavar="NAME", help="on a site with accounts; default: the first")


def chosen(args: Namespace) -> Learner:
    if not args.account:
        return learners.local_learner()
    if learner := access.account_named(args.account):
        return learner
    raise Failure(f"No account is called {args.account!r}.")
