"""Commands for maintainers, run from the repository as `python -m tools.NAME`."""
