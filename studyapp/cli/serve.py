from argparse import ArgumentParser, Namespace

from studyapp import server
from studyapp.cli import Failure
from studyapp.services import course, database, learners


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s; 0 picks a free one")
    parser.add_argument("--no-browser", action="store_true", help="don't open the site")


def run(args: Namespace) -> None:
    if not 0 <= args.port <= 65_535:
        raise Failure("A port is a number from 0 to 65535.")
    try:
        listener = server.listen(args.host, args.port)
    except server.ServeError as error:
        raise Failure(error) from error
    with listener:
        database.migrate()
        course.load(learners.local_learner())
        server.serve(listener, open_browser=not args.no_browser)
