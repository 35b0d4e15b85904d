"""The study tools as they appear in a notebook."""
