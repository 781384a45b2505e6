from hypothesis import given
from hypothesis import strategies as st

from hookctl.runtime.reports import SIZE_LIMIT, both_ends, brief, plain

LINES = st.lists(st.tuples(st.text(max_size=5), st.integers(1, 200)).map(lambda pair: pair[0] * pair[1]))


def test_plain_escapes_controls_and_keeps_other_scripts():
    assert plain("日本語 é\x1b[2J\n\x9b\u202e") == "日本語 é\\x1b[2J\\n\\x9b\\u202e"


@given(LINES)
def test_what_goes_to_claude_is_capped_and_plain(lines):
    for text in (brief(lines * 10), both_ends("\n".join(lines * 10))):
        assert len(text) <= SIZE_LIMIT + 40
        assert not set(text) & set("\x1b\r\0")


def test_rules_and_blank_lines_are_dropped():
    output = "========= FAILURES =========\n\n_________ test_a_ _________\n  in __init__\n━━━━━━━━━━"
    assert both_ends(output) == "FAILURES\ntest_a_\n  in __init__"
