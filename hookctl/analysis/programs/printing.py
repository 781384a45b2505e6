"""What a program prints, and how it exits."""

from hookctl.analysis.checks import all_of
from hookctl.analysis.flow import Flow
from hookctl.analysis.objects import object_in
from hookctl.analysis.programs.values import Value, alternatives
from hookctl.analysis.trace import Stream
from hookctl.files.document import Position
from hookctl.files.values import Json
from hookctl.runtime.shell import UNKNOWN


def say(flow: Flow, stream: Stream, value: Value, position: Position | None) -> None:
    """An answer that depends on the way taken is recorded once for each form that it may have."""
    answers = [choice for choice in alternatives(value) if _answer_in(choice.value) is not None]
    if not answers or answers[0].value is value:
        flow.say(stream, _text_of(value), flow.now(position), _answer_in(value))
        return
    for answer, chosen in answers:
        with flow.branch("", kind="other", when=True):
            moment = flow.now(position)
            if chosen:
                arms = tuple(dict.fromkeys(moment.arms + chosen.arms))
                ways_out, when = moment.ways_out + chosen.ways_out, all_of(moment.when, chosen.when)
                moment = moment._replace(arms=arms, ways_out=ways_out, when=when)
            flow.say(stream, _text_of(answer), moment, _answer_in(answer))


def leave(flow: Flow, code: Value, position: Position | None) -> None:
    """A code that was chosen earlier, as in `exit(main())`, ends each of the ways that chose it."""
    ways = [
        (_exit_code(value), chosen)
        for value, chosen in code.choices
        if chosen and chosen.arms[: len(flow.arms)] == flow.arms
    ]
    if not ways or len(ways) < len(code.choices):
        ways = [(_exit_code(code), flow.now(position))]
    flow.end(ways)


def _exit_code(value: Value) -> int | None:
    literal = value.literal()
    if literal is None:
        return 0
    if isinstance(literal, int):
        return literal % 256
    return None


def _text_of(value: Value) -> str:
    if value.is_json:
        return UNKNOWN + value.text
    if value.members is not None:  # An object that is printed as it is does not come out as JSON.
        return f"{{'{UNKNOWN}"
    return value.text


def _answer_in(value: Value) -> Json | None:
    literal = value.literal()
    if isinstance(literal, dict):
        return literal
    if isinstance(literal, str) and not value.is_json:
        return object_in(literal)
    return None
