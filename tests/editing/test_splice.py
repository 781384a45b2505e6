import json

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookctl.editing.patches import patch_between, patched
from hookctl.editing.splice import splice
from hookctl.files.values import canonical, pointer_text, value_at
from tests.support.json_text import keys, lay_out, objects, values


def add(path, value):
    return {"op": "add", "path": path, "value": value}


def remove(path):
    return {"op": "remove", "path": path}


@pytest.mark.parametrize(
    ("before", "operation", "after"),
    [
        ("", add("/a", 1), '{\n  "a": 1\n}\n'),
        ("{}", add("/a", [1]), '{\n  "a": [\n    1\n  ]\n}'),
        ('{"a":1}', add("/b", {"c": [1, 2]}), '{"a":1,"b":{"c":[1,2]}}'),
        ('{ "a": 1 }', add("/b", [1, 2]), '{ "a": 1, "b": [1, 2] }'),
        ('{\r\n\t"a": []\r\n}', add("/a/-", "é"), '{\r\n\t"a": [\r\n\t\t"é"\r\n\t]\r\n}'),
        ('{"a": "\\u00e9"}', add("/b", "é"), '{"a": "\\u00e9", "b": "\\u00e9"}'),
        ('{\n    "a": [1, 2]\n}', add("/a/0", 0), '{\n    "a": [0, 1, 2]\n}'),
        ('{"a": 1.50, "b": 1E2}', add("/c", 1), '{"a": 1.50, "b": 1E2, "c": 1}'),
        ('{\n  "a": 1,\n  "b": 2\n}', remove("/a"), '{\n  "b": 2\n}'),
        ('{\n  "a": 1,\n  "b": 2\n}', remove("/b"), '{\n  "a": 1\n}'),
        ('{\n  "a": [\n    1\n  ]\n}', remove("/a/0"), '{\n  "a": []\n}'),
        ('{"a" : 1 , "b" : 2}', {"op": "replace", "path": "/a", "value": 3}, '{"a" : 3 , "b" : 2}'),
    ],
)
def test_new_text_follows_the_file(before, operation, after):
    assert splice(before, [operation]) == after


def pointers(value, pointer=()):
    yield pointer
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield from pointers(item, (*pointer, key))


def draw_place(data, value):
    """A path at which something can be added."""
    holders = [pointer for pointer in pointers(value) if isinstance(value_at(value, pointer), dict | list)]
    holder = data.draw(st.sampled_from(holders))
    inside = value_at(value, holder)
    return pointer_text(
        (*holder, data.draw(keys if isinstance(inside, dict) else st.integers(0, len(inside))))
    )


@given(objects, st.randoms(), st.data())
def test_any_patch_gives_what_jsonpatch_gives(value, random, data):
    text, patch = lay_out(value, random), []
    for _ in range(data.draw(st.integers(1, 6))):
        present = [pointer_text(pointer) for pointer in pointers(value) if pointer]
        kind = data.draw(
            st.sampled_from(["add", "remove", "replace", "copy", "move"] if present else ["add"])
        )
        path = (
            data.draw(st.sampled_from(present)) if kind in ("remove", "replace") else draw_place(data, value)
        )
        operation = {"op": kind, "path": path, "value": data.draw(values)}
        if kind in ("copy", "move"):
            operation["from"] = data.draw(st.sampled_from(present))
        try:
            value = jsonpatch.apply_patch(value, json.loads(json.dumps([operation])))
        except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError):
            continue
        patch.append(operation)
    assert canonical(json.loads(splice(text, patch))) == canonical(value)


@given(objects, values, st.randoms())
def test_adding_keeps_every_other_character(value, new, random):
    text, path = lay_out({"z": 0, **value}, random), "/new"
    added = splice(text, [add(path, new)])
    rest = iter(added)
    assert all(character in rest for character in text)
    assert splice(added, [remove(path)]) == text


@given(objects, objects)
def test_the_patch_between_two_values_turns_one_into_the_other(old, new):
    patch = patch_between(old, new)
    assert canonical(jsonpatch.apply_patch(old, patch)) == canonical(patched(old, patch)) == canonical(new)


def test_a_patch_touches_only_the_items_that_differ():
    old = list(range(1000))
    assert patch_between(old, [999, *old[:500], *old[501:999]]) == [
        add("/0", 999),
        remove("/501"),
        remove("/999"),
    ]
    assert patch_between([1], [True]) == [{"op": "replace", "path": "/0", "value": True}]
