import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.conf import settings

from studyapp.cli import Failure
from studyapp.services import backups, database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file that “studyapp backup” wrote")


def run(args: Namespace) -> None:
    try:
        kept = database.restore(args.file)
    except backups.BackupError as error:
        raise Failure(f"{args.file.name}: {error} Nothing was changed.") from error
    print(f"Restored {args.file}\nWhat it replaced is kept in {kept}")
    if missing := database.missing_media():
        print(
            f"Pictures and sounds missing: {missing:,}. Automatic backups leave them out, so copy the files "
            f"in the old data folder's media/ to {settings.MEDIA_ROOT}",
            file=sys.stderr,
        )
