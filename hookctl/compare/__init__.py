"""Comparing two sets of settings by what they mean."""
