from argparse import ArgumentParser, Namespace
from pathlib import Path

from studyapp.cli import Failure
from studyapp.services import backups, database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the zip file to write")


def run(args: Namespace) -> None:
    if args.file.is_dir() or not args.file.parent.is_dir():
        raise Failure(f"{args.file} must be a file in a folder that exists.")
    database.migrate()
    backups.write(args.file)
    print(f"Wrote {args.file} ({args.file.stat().st_size / 1e6:,.1f} MB)")
