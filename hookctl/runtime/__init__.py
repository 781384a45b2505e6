"""Code that is copied beside installed hooks: Python 3.9, standard library only.

It runs on every tool call, where importing `json`, `re`, `typing` or `subprocess` costs more than
the job. Import such modules inside the function that needs them.
"""
