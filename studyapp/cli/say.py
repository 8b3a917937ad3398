from argparse import ArgumentParser, Namespace
from pathlib import Path

from studyapp.cli import Failure
from studyapp.services.voices import speaker
from studyapp.speech import tape
from studyapp.speech.voices import SpeechBusy, SpeechUnavailable, Voice
from studyapp.speech.words import passages, words


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument(
        "--out", type=Path, metavar="FILE.wav", help="default: speech.wav, unless --words is given"
    )
    parser.add_argument("--words", action="store_true", help="print the words that would be spoken")
    parser.add_argument("--language", default="en", help="default: %(default)s")


def run(args: Namespace) -> None:
    if args.words:
        print(words(args.text, language=args.language))
        if not args.out:
            return
    if not (parts := passages(args.text, language=args.language)):
        raise Failure("There is nothing to say in that text.")
    out = args.out or Path("speech.wav")
    try:
        tape.write_wav(
            (speaker().clip(part.words, Voice(language=args.language)).path for part in parts), out
        )
    except (SpeechBusy, SpeechUnavailable) as error:
        raise Failure(error) from error
    if not args.out:
        print(f"Wrote {out}")
