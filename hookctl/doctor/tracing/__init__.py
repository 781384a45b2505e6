"""Follows a handler through its shell, Python and JavaScript, without running any of it."""
