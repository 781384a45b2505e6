"""Slips, each with its correction: a rule, a setup that breaks it, and one that does not. Model-labelled."""

from tests.doctor.pairs import answers, guards, inputs, projects, setups
from tests.doctor.pairs.building import PAIRS

__all__ = ["PAIRS", "answers", "guards", "inputs", "projects", "setups"]
