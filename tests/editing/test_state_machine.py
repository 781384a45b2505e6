"""Random commands on oddly formatted files."""

import json
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.support.in_process import run_here
from tests.support.json_text import lay_out
from tests.support.sandbox import Sandbox
from tests.support.settings import LOCAL, PROJECT, USER, command

FILES = {"user": USER, "project": PROJECT, "local": LOCAL}
scopes = st.sampled_from(list(FILES))
events = st.sampled_from(["Stop", "PreToolUse"])


class OwnEdits(RuleBasedStateMachine):
    """No foreign key or hook is ever lost, and undoing everything restores the first bytes."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.box = Sandbox(Path(self.folder.name))
        self.box.env["XDG_STATE_HOME"] = str(self.box.root / "state")
        self.foreign_keys, self.foreign_hooks, self.first = [], set(), None

    def run(self, *args):
        return run_here(self.box, *args)[0]

    def hooks(self):
        return json.loads(run_here(self.box, "list", "--json")[1])["hooks"]

    def files(self):
        return self.box.snapshot(self.box.project), self.box.snapshot(self.box.home)

    @initialize(present=st.sets(scopes), random=st.randoms(use_true_random=True))
    def write_odd_files(self, present, random):
        for scope in sorted(present):
            texts = [f"foreign {scope} {number}" for number in range(3)]
            groups = [
                {"hooks": [command(texts[0]), command(texts[1])]},
                {"hooks": [command(texts[2])], "x": 1},
            ]
            value = {"kept": scope, "hooks": {"PreToolUse": [], "Stop": groups}, "env": {}}
            text = lay_out(value, random).replace("\n", random.choice(["\n", "\r\n"]))
            self.box.write({FILES[scope]: text.encode(random.choice(["utf-8", "utf-8-sig", "utf-16"]))})
            self.foreign_keys.append((scope, "kept"))
            self.foreign_hooks.update(texts)
        self.first = self.files()

    @rule(scope=scopes, name=st.sampled_from(["edit-log", "git-context"]))
    def add_template(self, scope, name):
        assert self.run("add", name, "--scope", scope) == 0

    @rule(scope=scopes, event=events, number=st.integers(0, 2))
    def add_command(self, scope, event, number):
        assert self.run("add", "--event", event, "--command", f"own {number}", "--scope", scope) == 0

    @rule(
        scope=scopes,
        words=st.sampled_from(["set env.A 1", "unset env.A", "set permissions.ask Read --append"]),
    )
    def change_key(self, scope, words):
        assert self.run(*words.split(), "--scope", scope) == 0

    @rule(verb=st.sampled_from(["remove", "disable", "enable", "move"]), to=scopes, pick=st.integers(0, 99))
    def change_hook(self, verb, to, pick):
        hooks = [
            hook for hook in self.hooks() if verb != "remove" or "foreign" not in hook["handler"]["command"]
        ]
        if hooks:
            assert (
                self.run(verb, hooks[pick % len(hooks)]["id"], *(["--to", to] if verb == "move" else [])) == 0
            )

    @rule()
    def undo(self):
        assert self.run("undo") in (0, 2)

    @rule()
    def sync(self):
        assert self.run("sync") == self.run("sync", "--check") == 0

    @invariant()
    def nothing_foreign_is_lost(self):
        assert self.foreign_hooks <= {hook["handler"]["command"] for hook in self.hooks()}
        for scope, key in self.foreign_keys:
            assert key in json.loads((self.box.root / FILES[scope]).read_bytes())

    def teardown(self):
        with self.folder:
            while self.run("undo") == 0:
                self.nothing_foreign_is_lost()
            assert self.first in (None, self.files())


class WithOutsideEdits(OwnEdits):
    @rule(scope=scopes, event=events, random=st.randoms(use_true_random=True))
    def edit_outside(self, scope, event, random):
        path, name = self.box.root / FILES[scope], f"foreign {len(self.foreign_hooks)}"
        value = json.loads(path.read_bytes()) if path.exists() else {}
        groups = value.setdefault("hooks", {}).setdefault(event, [])
        if groups and random.random() < 0.5:
            random.choice(groups)["hooks"].append(command(name))
        else:
            groups.insert(0, {"hooks": [command(name)]})
        self.box.write({path: lay_out({name: 1, **value}, random)})
        self.foreign_keys.append((scope, name))
        self.foreign_hooks.add(name)
        self.first = None


TestOwnEdits, TestWithOutsideEdits = OwnEdits.TestCase, WithOutsideEdits.TestCase
TestOwnEdits.settings = TestWithOutsideEdits.settings = settings(max_examples=15, stateful_step_count=20)
