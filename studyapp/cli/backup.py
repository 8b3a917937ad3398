from argparse import ArgumentParser, Namespace
from pathlib import Path
from zipfile import is_zipfile

from django.conf import settings

from studyapp.cli import Failure
from studyapp.models import Learner
from studyapp.services import backups, database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the zip file to write")


def run(args: Namespace) -> None:
    if args.file.is_dir() or not args.file.parent.is_dir():
        raise Failure(f"{args.file} must be a file in a folder that exists.")
    if args.file.exists() and args.file.stat().st_size and not is_zipfile(args.file):
        raise Failure(f"{args.file} exists and is no backup, so it was left as it is.")
    database.migrate()
    # On a new computer, “backup” typed for “restore” would replace the only copy with an empty one.
    if not Learner.objects.exists():
        raise Failure(f"There is nothing to back up: studyapp has not been used with {settings.DATA_DIR}.")
    backups.write(args.file)
    print(f"Wrote {args.file} ({args.file.stat().st_size / 1e6:,.1f} MB)")
