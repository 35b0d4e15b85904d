"""Exercises that check themselves."""

from .checker import check
