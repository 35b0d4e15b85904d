"""The exercises, in one module for each chapter. Each module lists its own in EXERCISES."""
