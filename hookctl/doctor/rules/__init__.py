"""The rules, grouped by what they look at. registry.py names them."""
