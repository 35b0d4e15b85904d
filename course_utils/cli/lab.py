"""Copy the chapters into a folder of your own and open JupyterLab there.

Only missing files are copied. Your own are never overwritten.
"""

import argparse
import os
from pathlib import Path

from ..language import LANGUAGES, _, set_language
from ._workspace import PREVIOUS, Report, course_notebooks, fill_workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="FOLDER",
        help="default: workspace/en or workspace/ja",
    )
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="the edition; default: en")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument(
        "--update",
        action="store_true",
        help=f"take newer chapters, and keep your copies of them in FOLDER/{PREVIOUS}",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=int, help="default: 8888, or the next free one")


def run(args: argparse.Namespace) -> None:
    set_language(args.lang)
    if args.port is not None and not 0 <= args.port <= 65535:
        raise ValueError(
            _("--port must be between 0 and 65535, not {port}.").format(port=args.port)
        )
    notebooks = course_notebooks()
    default = Path(os.environ.get("DL_COURSE_WORKSPACE", "workspace")) / args.lang
    folder = (args.folder or default).expanduser().resolve()
    report = fill_workspace(notebooks, args.lang, folder, update=args.update)
    print(describe(report, folder), flush=True)
    if not args.copy_only:
        from ._jupyter import serve

        first_chapter = min(path.name for path in notebooks.glob("*.ipynb"))
        serve(folder, first_chapter, port=args.port, open_browser=not args.no_browser)


def describe(report: Report, folder: Path) -> str:
    lines = [_("Your chapters are in {folder}").format(folder=folder)]
    if count := len(report.copied):
        text = _("Copied 1 file.") if count == 1 else _("Copied {count} files.")
        lines.append(text.format(count=count))
    for name, kept in report.replaced.items():
        lines.append(_("Updated {name}. Your copy is now {kept}.").format(name=name, kept=kept))
    for name, edited in report.outdated.items():
        if edited:
            text = _("A newer version of {name} exists (you have edited your copy).")
        else:
            text = _("A newer version of {name} exists (you have not edited your copy).")
        lines.append(text.format(name=name))
    for name in report.unknown:
        text = _("{name} was already here and differs from the course's, which may be newer.")
        lines.append(text.format(name=name))
    if report.outdated or report.unknown:
        text = _(
            "To get the course's version, run this command again with --update, which moves your "
            "copies to {previous}/. For a single chapter, rename your copy and start again."
        )
        lines.append(text.format(previous=PREVIOUS))
    return "\n".join(lines)
