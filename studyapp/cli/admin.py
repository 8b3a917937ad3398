import sys
from argparse import ArgumentParser, Namespace
from getpass import getpass

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from studyapp.cli import Failure
from studyapp.models import Learner
from studyapp.services import accounts, course, database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the password is asked for, or read from standard input")


def run(args: Namespace) -> None:
    try:
        name = Learner._meta.get_field("username").clean(Learner.normalize_username(args.name), None)
        validate_password(password := _password())
    except ValidationError as error:
        raise Failure(" ".join(error.messages)) from error
    database.migrate()
    course.load(accounts.make_admin(name, password))
    print(f"{name} is an admin. Sign in on a site that runs with STUDYAPP_ACCOUNTS=1.")


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    if (password := getpass("Password: ")) != getpass("The same again: "):
        raise Failure("The passwords differ.")
    return password
