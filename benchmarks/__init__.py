"""Side-by-side timings: `python -m benchmarks [-k PATTERN]`.

Any module here that defines `CASES` is run. It maps a name to a function that prepares a fresh
Sandbox and returns a `Comparison` (see measure.py). Peers come from tests/support/tools.py.
"""
