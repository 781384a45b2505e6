"""Short ways to write settings, and to fire an event at them."""

import json
import shlex

from hookctl.claude.loader import load
from hookctl.claude.site import find_site
from hookctl.firing.engine import Conditions, fire
from hookctl.firing.payloads import sample_payload

USER = "home/.claude/settings.json"
PROJECT = "project/.claude/settings.json"
LOCAL = "project/.claude/settings.local.json"
MANAGED = "managed/managed-settings.json"


def command(text, **fields):
    """A command handler. `if_` and `async_` stand for the keywords."""
    return {"type": "command", "command": text, **{key.rstrip("_"): value for key, value in fields.items()}}


def on(event, *handlers, **group):
    return {"hooks": {event: [{**group, "hooks": list(handlers)}]}}


def printing(answer):
    return f"printf %s {shlex.quote(json.dumps(answer))}"


def specific(event="PreToolUse", **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def deciding(decision):
    return printing(specific(permissionDecision=decision, permissionDecisionReason=f"why-{decision}"))


def setup_of(box):
    return load(find_site(box.cwd, box.env))


def fired(box, event="PreToolUse", given=None, **conditions):
    setup = setup_of(box)
    return fire(setup, sample_payload(event, setup.site, given), conditions=Conditions(**conditions))
