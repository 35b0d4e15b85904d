import json
import re

import pytest

from course_utils.language import set_language
from course_utils.practice import sections
from course_utils.practice.linear_maths import linear
from course_utils.practice.markup import pieces, to_html, to_terminal


@pytest.mark.parametrize(
    "tex, line",
    [
        (r"\frac{a + b}{2c}", "(a + b)/(2c)"),
        (r"\frac{1}{2} x^2", "(1/2)x²"),
        (r"1 / \frac{a}{b}", "1/(a/b)"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"\frac{(a)(b)}{(c)(d)}", "((a)(b))/((c)(d))"),
        (r"\frac{1}{1 + e^{-x}}", "1/(1 + e^(−x))"),
        (r"\sqrt{h + \epsilon} - \sqrt{h} + \epsilon", "√(h + ϵ) − √(h) + ϵ"),
        (r"-\sum_k t_k \log y_k", "−∑_k t_k log y_k"),
        (r"\frac{\partial L}{\partial W} = X^\top \mathbf{d}", "∂L/∂W = Xᵀd"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "(1, 2; 3, 4)"),
        (r"x^", "x^"),
    ],
)
def test_a_formula_keeps_its_meaning_on_one_line(tex, line):
    assert linear(tex) == line


def test_code_formulas_and_prices_are_told_apart():
    found = [piece for piece in pieces("$5 or $6, `a$b$` and $x$\n\n```python\ny\n```") if piece[1]]
    assert found == [
        ("text", "$5 or $6, "),
        ("code", "a$b$"),
        ("text", " and "),
        ("formula", "x"),
        ("text", "\n\n"),
        ("listing", "y"),
    ]


@pytest.mark.parametrize("form", ["{}", "`{}`", "${}$", "$${}$$", "```python\n{}\n```"])
def test_a_teachers_text_stays_text(form):
    text = form.format('<b>x</b> <img src="x"> [a](b) \x1b[2J')
    assert set(re.findall(r"<(\w+)", to_html(text))) <= {"span", "code", "pre"}
    assert "\x1b" not in to_terminal(text)


def test_tex_that_is_not_mathematics_is_not_typeset():
    assert to_html(r"$\href{page}{x}$") == r"<code>$\href{page}{x}$</code>"
    assert r"\(" not in to_html(r"\(\href{page}{x}\)")


def test_links_follow_the_edition(tmp_path, monkeypatch):
    editions = {
        tmp_path: "# 05 Optimizers\n```python\n# a comment\n```\n## 1. SGD\n### A ravine",
        tmp_path / "ja": "# 05 最適化\n## 1. SGD\n### 谷 の底",
    }
    for folder, source in editions.items():
        folder.mkdir(exist_ok=True)
        notebook = json.dumps({"cells": [{"id": "c7", "cell_type": "markdown", "source": source}]})
        (folder / "05_a.ipynb").write_text(notebook, encoding="utf-8")
    monkeypatch.setattr(sections, "NOTEBOOKS", tmp_path)
    assert sections.link_to("05 SGD").address == "05_a.ipynb#1.-SGD"
    assert sections.link_to("05 Renamed").address == "05_a.ipynb"
    assert sections.link_to("06 SGD") is sections.link_to("") is None
    set_language("ja")
    assert sections.link_to("05 A ravine") == sections.Link(
        "05 最適化 › 谷 の底", "05_a.ipynb#cell-id=c7"
    )
