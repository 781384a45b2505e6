"""Short ways to write settings in a test."""

import json

USER = "home/.claude/settings.json"
PROJECT = "project/.claude/settings.json"
LOCAL = "project/.claude/settings.local.json"
MANAGED = "managed/managed-settings.json"


def command(text, **fields):
    return {"type": "command", "command": text, **fields}


def hooks(event, *handlers, **group):
    """A settings value with one group. A handler given as text is a command."""
    listed = [command(handler) if isinstance(handler, str) else handler for handler in handlers]
    return {"hooks": {event: [{**group, "hooks": listed}]}}


def read(box, name=PROJECT):
    return json.loads((box.root / name).read_bytes())


def id_of(box, text):
    """The id of the first hook whose command holds `text`."""
    return next(hook["id"] for hook in box.json("list")["hooks"] if text in json.dumps(hook["handler"]))
