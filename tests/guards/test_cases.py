"""The model-labelled commands. `expect` is deny, ask, pass, or stop for either of the first two."""

import pytest

from tests.guards.world import CASES, ask, event_of, read_cases


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.jsonl")))
def test_every_labelled_command_gets_its_verdict_and_nothing_changes(world, name):
    before = world.snapshot(world.root)
    wrong = []
    for case in read_cases(name):
        event = event_of(world, case)
        decision, reason = ask(world, f"{case['guard']}-guard", event["tool_input"], tool=event["tool_name"])
        if decision not in (("deny", "ask") if case["expect"] == "stop" else (case["expect"],)):
            wrong.append((case["command"], case["expect"], decision, reason))
    assert wrong == []
    assert world.snapshot(world.root) == before
