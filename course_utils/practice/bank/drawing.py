"""From a template and a seed to a question that can be asked."""

import math
import random
import re
import statistics
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from simpleeval import EvalWithCompoundTypes

from .files import Template, Text

BLANK = "____"
PLACEHOLDER = re.compile(r"<<(.+?)>>")
ATTEMPTS = 300
FUNCTIONS = {
    function.__name__: function
    for function in (
        *(abs, min, max, sum, len, round, sorted, zip, int),
        *(math.exp, math.log, math.log2, math.log10, math.sqrt, math.tanh, math.erf),
        *(math.sin, math.cos, math.radians, math.floor, math.ceil, math.comb, math.prod),
        *(statistics.mean, statistics.median),
    )
}


@dataclass(frozen=True)
class Choice:
    text: str  # Markdown, with $formulas$
    why: str  # the misconception behind it; empty for the right choice


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    choices: tuple[Choice, ...]
    answer: int  # the index of the right choice
    explanation: str
    item: str
    section: str


def draw(template: Template, seed: int, language: str = "en") -> Question:
    """A seed gives the same numbers and the same order of choices in every language."""
    rng = random.Random(f"{template.id} {seed}")
    names = draw_numbers(template, rng)

    def fill(text: Text) -> str:
        text = text if isinstance(text, str) else text[language]
        return PLACEHOLDER.sub(lambda m: plain(compute(template, m[1], names)), text).strip()

    def show(choice: dict[str, Any]) -> Choice:
        if "value" in choice:
            text = shown_value(template, choice["value"], names)
        else:
            text = f"`{fill(choice['code'])}`" if "code" in choice else fill(choice["text"])
        return Choice(text, fill(choice.get("why", "")))

    choices = [show(choice) for choice in (template.right, *template.wrong)]
    order = rng.sample(range(4), 4)
    listing = f"\n\n```python\n{fill(template.code)}\n```" if template.code else ""
    return Question(
        template.id,
        fill(template.text) + listing,
        tuple(choices[i] for i in order),
        order.index(0),
        fill(template.explanation),
        template.item,
        template.section,
    )


def draw_numbers(template: Template, rng: random.Random) -> dict[str, Any]:
    """Values for `draw` and `let` that meet `require` and keep the four choices apart."""
    values = [choice["value"] for choice in (template.right, *template.wrong) if "value" in choice]
    for _ in range(ATTEMPTS):
        names = {name: rng.choice(options) for name, options in template.draw.items()}
        if not compute(template, template.require, names):
            continue
        for name, expression in template.let.items():
            names[name] = compute(template, expression, names)
        shown = {shown_value(template, value, names) for value in values}
        if len(shown) == len(values):
            return names
    raise ValueError(f"Question {template.id}: no draw meets `require` with four distinct choices.")


def compute(template: Template, expression: str, names: dict[str, Any]) -> Any:
    """Arithmetic only: a question file cannot run code."""
    functions = FUNCTIONS | {"range": bounded_range}
    try:
        return EvalWithCompoundTypes(names=names, functions=functions).eval(expression)
    except Exception as error:
        message = f"Question {template.id}: cannot compute {expression!r}: {error}"
        raise ValueError(message) from error


def shown_value(template: Template, expression: str, names: dict[str, Any]) -> str:
    value = compute(template, expression, names)
    try:
        return rounded(value, template.decimals)
    except (ArithmeticError, TypeError, ValueError):
        message = f"Question {template.id}: {expression!r} is not a number of at most 20 digits."
        raise ValueError(message) from None


def bounded_range(*limits: int) -> range:
    if len(range(*limits)) > 10_000:
        raise ValueError("a range holds at most 10,000 numbers")
    return range(*limits)


def rounded(value: Any, decimals: int) -> str:
    """As by hand: halves round away from zero. Trailing zeros stay, lest they hint at the key."""
    if isinstance(value, list | tuple):
        return "(" + ", ".join(rounded(part, decimals) for part in value) + ")"
    number = Decimal(f"{value:.12g}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    return f"{number + 0:f}"  # adding 0 turns -0 into 0


def plain(value: Any) -> str:
    """A value inside a text, without the noise of binary fractions."""
    if isinstance(value, list | tuple):
        parts = ", ".join(map(plain, value))
        return f"[{parts}]" if isinstance(value, list) else f"({parts})"
    return f"{Decimal(f'{value:.10g}') + 0:f}" if isinstance(value, float) else str(value)
