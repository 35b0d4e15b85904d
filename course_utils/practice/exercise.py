"""What an exercise is, and how an answer to it is judged."""

import copy
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..language import _
from .comparison import describe, difference


def call(answer: Any, *inputs: Any) -> Any:
    return answer(*inputs)


@dataclass(frozen=True)
class Mistake:
    """A usual wrong answer, and what to tell someone whose answer behaves like it."""

    attempt: Any
    advice: str


@dataclass(frozen=True)
class Verdict:
    passed: bool
    message: str
    attempted: bool = True


@dataclass(frozen=True)
class Exercise:
    name: str  # of the function or class that the learner writes
    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]  # the inputs to try
    solution: Any
    mistakes: Sequence[Mistake]
    # Puts an answer through one case. Returns numbers and arrays, or tuples and dicts of them.
    run: Callable[..., Any] = call
    rtol: float = 1e-6
    atol: float = 1e-9
    in_place: bool = False  # whether an answer may change its inputs

    def grade(self, answer: Any) -> Verdict:
        cases = list(self.cases(np.random.default_rng(0)))
        outcomes = [self.outcome(answer, case) for case in cases]
        results = [result for result, _inputs in outcomes]
        if any(isinstance(result, NotImplementedError) for result in results):
            message = _("Not attempted yet. Write your answer above, then run this cell again.")
            return Verdict(False, message, attempted=False)
        for case, (result, inputs) in zip(cases, outcomes, strict=True):
            if fault := self.fault(case, result, inputs):
                lines = [_("Not yet. {fault}").format(fault=fault)]
                if case:
                    lines.append(_("Input: {inputs}").format(inputs=", ".join(map(describe, case))))
                lines += [_(m.advice) for m in self.mistakes if self.acts_like(m, cases, results)]
                return Verdict(False, "\n".join(lines))
        return Verdict(True, _("Correct. Cases tried: {count}.").format(count=len(cases)))

    def outcome(self, answer: Any, case: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...]]:
        """The result or the exception, and the inputs as the answer left them."""
        inputs = copy.deepcopy(case)
        try:
            with np.errstate(all="ignore"):
                return self.run(answer, *inputs), inputs
        except Exception as error:
            return error, inputs

    def fault(self, case: tuple[Any, ...], result: Any, inputs: tuple[Any, ...]) -> str | None:
        if isinstance(result, Exception):
            error = f"{type(result).__name__}: {str(result).strip()}"
            return _("Your code raised {error}").format(error=error)
        expected = self.run(self.solution, *copy.deepcopy(case))
        if wrong := difference(result, expected, self.rtol, self.atol):
            return wrong
        changed = any(
            isinstance(before, np.ndarray) and not np.array_equal(before, after, equal_nan=True)
            for before, after in zip(case, inputs, strict=True)
        )
        if changed and not self.in_place:
            return _(
                "The result is right, but your code changed an array that it was given. "
                "Write x = x - 1 rather than x -= 1, or work on x.copy()."
            )
        return None

    def acts_like(self, mistake: Mistake, cases: list[tuple[Any, ...]], results: list[Any]) -> bool:
        for case, result in zip(cases, results, strict=True):
            theirs = self.outcome(mistake.attempt, case)[0]
            if isinstance(result, Exception) or isinstance(theirs, Exception):
                if repr(result) != repr(theirs):
                    return False
            elif difference(result, theirs, self.rtol, self.atol):
                return False
        return True
