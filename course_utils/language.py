"""The language of widgets, checkers and quizzes."""

import gettext
from pathlib import Path

LANGUAGES = ("en", "ja")
LOCALE = Path(__file__).with_name("locale")

_language = "en"
_translation = gettext.NullTranslations()


def set_language(language: str) -> None:
    global _language, _translation
    if language not in LANGUAGES:
        raise ValueError(f"The course has no edition in the language {language!r}.")
    _translation = gettext.translation("course", LOCALE, [language], fallback=True)
    _language = language


def current_language() -> str:
    return _language


def _(message: str) -> str:
    """The message in the current language."""
    return _translation.gettext(message)


def N_(message: str) -> str:
    """Marks a message that is defined now and translated later, when it is shown."""
    return message
