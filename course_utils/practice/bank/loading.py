"""The course's questions, together with those that a teacher has added."""

from dataclasses import dataclass
from pathlib import Path

from ...language import LANGUAGES, _
from ...storage import data_folder
from ..syllabus import items
from .drawing import draw
from .files import Template, bundled, extended, question_files, read_questions

TRIAL_DRAWS = 10


@dataclass(frozen=True)
class Bank:
    templates: dict[str, Template]  # by id
    problems: tuple[str, ...] = ()  # one for each file that was left out

    def on(self, chapter: int | None = None, topic: str | None = None) -> list[Template]:
        """The questions on a chapter, and on a syllabus item ("3.2.i") or group of them ("3.2")."""
        found = [
            template
            for template in self.templates.values()
            if chapter in (None, template.chapter)
            and (topic is None or f"{template.item}.".startswith(f"{topic}."))
        ]
        if not found:
            topics = ", ".join(self.topics())
            chapters = ", ".join(map(str, self.chapters()))
            text = _("No question matches. Chapters: {chapters}. Topics: {topics}.")
            raise ValueError(text.format(chapters=chapters, topics=topics))
        return found

    def topics(self) -> list[str]:
        asked = {template.item for template in self.templates.values()}
        return [item for item in items() if item in asked]

    def chapters(self) -> list[int]:
        return sorted({t.chapter for t in self.templates.values() if t.chapter is not None})


def load_bank() -> Bank:
    """A faulty file in the data folder's questions/ is left out and named; the rest still work."""
    templates, problems = bundled(), []
    try:
        paths = question_files(data_folder() / "questions")
    except OSError as error:
        return Bank(templates, (str(error),))
    for path in paths:
        try:
            templates = extended(templates, tried_questions(path), path)
        except (ValueError, OSError) as error:
            problems.append(_("A question file was left out. {error}").format(error=error))
    return Bank(templates, tuple(problems))


def tried_questions(path: Path) -> list[Template]:
    """The course's files are tried by its tests. A teacher's are tried here."""
    templates = read_questions(path)
    for template in templates:
        try:
            try_out(template)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    return templates


def try_out(template: Template) -> None:
    if template.item not in items():
        raise ValueError(f"Question {template.id}: the syllabus has no item {template.item}.")
    for seed in range(TRIAL_DRAWS if template.draw else 1):
        for language in LANGUAGES:
            if len({choice.text for choice in draw(template, seed, language).choices}) < 4:
                raise ValueError(f"Question {template.id}: two choices are the same.")
