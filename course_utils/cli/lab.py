"""Copy the chapters into a folder of your own and open JupyterLab there.

Only missing files are copied. Your own are never overwritten.
"""

import argparse
import os
from pathlib import Path

from course_utils.cli._workspace import PREVIOUS, Report, course_notebooks, fill_workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="default: workspace/en"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument(
        "--update",
        action="store_true",
        help=f"take newer chapters, and keep your copies of them in FOLDER/{PREVIOUS}",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=int, help="default: 8888, or the next free one")


def run(args: argparse.Namespace) -> None:
    if args.port is not None and not 0 <= args.port <= 65535:
        raise ValueError(f"--port must be between 0 and 65535, not {args.port}.")
    source = course_notebooks()
    default = Path(os.environ.get("DL_COURSE_WORKSPACE", "workspace")) / "en"
    folder = (args.folder or default).expanduser().resolve()
    report = fill_workspace(source, folder, update=args.update)
    print(describe(report, folder), flush=True)
    if not args.copy_only:
        from course_utils.cli._jupyter import serve

        first_chapter = min(path.name for path in source.glob("*.ipynb"))
        serve(folder, first_chapter, port=args.port, open_browser=not args.no_browser)


def describe(report: Report, folder: Path) -> str:
    lines = [f"Your chapters are in {folder}"]
    if count := len(report.copied):
        lines.append(f"Copied {count} {'file' if count == 1 else 'files'}.")
    for name, kept in report.replaced.items():
        lines.append(f"Updated {name}. Your copy is now {kept}.")
    for name, edited in report.outdated.items():
        yours = "you have edited your copy" if edited else "you have not edited your copy"
        lines.append(f"A newer version of {name} exists ({yours}).")
    for name in report.unknown:
        lines.append(f"{name} was already here and differs from the course's, which may be newer.")
    if report.outdated or report.unknown:
        lines.append(
            "To get the course's version, run this command again with --update, which moves your "
            f"copies to {PREVIOUS}/. For a single chapter, rename your copy and start again."
        )
    return "\n".join(lines)
