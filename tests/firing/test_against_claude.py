"""The differential test. `python -m tests.firing.compare` runs the same checks, and many more."""

import pytest

from tests.firing.compare import case_differences, event_differences, input_differences
from tests.firing.generator import generate
from tests.firing.outcomes import outcome_case


@pytest.mark.parametrize("seed", range(8))
def test_generated_settings_fire_alike(box, claude, seed):
    assert case_differences(box, claude, generate(seed)) == []


@pytest.mark.parametrize("strict", [False, True])
def test_the_same_endings_stop_a_call(box, claude, strict):
    assert case_differences(box, claude, outcome_case(strict)) == []


def test_the_events_are_the_same(box, claude):
    assert event_differences(box, claude) == []


def test_sample_input_has_the_real_fields(box, claude):
    assert input_differences(box, claude) == []
