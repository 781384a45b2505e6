"""Hypothesis strategies for JSON values, and for the odd ways in which people lay them out."""

import json

from hypothesis import strategies as st

keys = st.sampled_from(["a", "b", "c", "", "x/y", "~", "é", "日本", 'q"', "0"])
scalars = st.none() | st.booleans() | st.integers(-2, 2) | st.just(1.5) | st.text(max_size=4)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)
objects = st.dictionaries(keys, values, max_size=5)
_SPACES = ["", "", " ", "\n", "\n  ", "\n\t", "\n\n    "]


def lay_out(value, random):
    """`value` as JSON text with arbitrary space between its tokens."""

    def spaced(text):
        return random.choice(_SPACES) + text + random.choice(_SPACES)

    if isinstance(value, dict):
        parts = [
            f"{spaced(lay_out(key, random))}:{spaced(lay_out(item, random))}" for key, item in value.items()
        ]
        return "{" + (",".join(parts) or random.choice(_SPACES)) + "}"
    if isinstance(value, list):
        return (
            "[" + (",".join(spaced(lay_out(item, random)) for item in value) or random.choice(_SPACES)) + "]"
        )
    return json.dumps(value, ensure_ascii=random.random() < 0.5)
