"""The little Markdown that questions use: code, formulas and paragraphs. All else is text."""

import re
import textwrap
from collections.abc import Iterator
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .linear_maths import linear

PIECE = re.compile(
    r"""^```\w*\n(?P<listing>(?s:.*?))\n```$\s*
    | `(?P<code>[^`\n]+)`
    | \\(?P<dollar>\$)
    | \$\$(?P<display>[^$]+)\$\$
    | \$(?P<formula>[^$`]*[^$`\s])\$(?!\d)  # so that "$5 or $6" is text""",
    re.MULTILINE | re.VERBOSE,
)
# TeX that would link, style or load something, or change the meaning of other formulas.
NOT_MATHS = re.compile(
    r"\\(href|url|style|class|cssId|data|bbox|require|unicode|mmlToken|setOptions|[gex]?def|let"
    r"|(re)?new[a-z]+|Declare[A-Za-z]+|Newextarrow|definecolor)(?![A-Za-z])"
)


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """(kind, content), where the kind is text, listing, code, formula or display."""
    end = 0
    for match in PIECE.finditer(text):
        yield "text", text[end : match.start()]
        kind, end = str(match.lastgroup), match.end()
        if kind in ("formula", "display") and NOT_MATHS.search(match[kind]):
            yield "code", match[0]
        else:
            yield "text" if kind == "dollar" else kind, match[kind]
    yield "text", text[end:]


def to_html(text: str) -> str:
    """Formulas are left as TeX for Jupyter's own MathJax."""
    parts = []
    for kind, content in pieces(text):
        if kind == "listing":
            code = highlight(content, PythonLexer(), HtmlFormatter(nowrap=True))
            parts.append(f"<pre>{code.rstrip()}</pre>")
        elif kind == "text":
            parts.append(re.sub(r"\n\s*\n", '<div class="gap"></div>', literal(content)))
        else:
            form = {"code": "<code>{}</code>", "formula": r"\({}\)", "display": r"\[{}\]"}[kind]
            parts.append(form.format(escape(content)))
    return "".join(parts)


def literal(text: str) -> str:
    """HTML that shows exactly this text. MathJax looks for no delimiter across elements."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(text))


def to_terminal(text: str) -> str:
    parts = []
    for kind, content in pieces(text):
        if kind == "listing":
            parts.append(textwrap.indent(content, "    ") + "\n\n")
        else:
            parts.append(linear(content) if kind in ("formula", "display") else content)
    return printable("".join(parts).rstrip())


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)
