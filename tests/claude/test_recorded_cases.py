"""The loader and the engine against what Claude Code was seen to do."""

import pytest

from tests.firing.cases import differences, lay_out, play_to_hookctl, recorded_cases, recorded_results


@pytest.mark.parametrize("case", recorded_cases(), ids=lambda case: case["name"])
def test_fires_what_claude_code_fired(box, case):
    case = lay_out(box, case)
    assert differences(case, play_to_hookctl(box, case), recorded_results(case)) == []
