"""Writes the invented logs in examples/. Run `python -m scripts.demo` in the checkout."""
