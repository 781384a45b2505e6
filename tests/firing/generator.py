"""Random settings on every level, as a firing case. A seed always gives the same case."""

import json
import random

from tests.firing.settings import LOCAL, MANAGED, PROJECT, USER, command, deciding, printing

_PLUGIN = "home/.claude/skills/kit"
_MATCHERS = (
    *(None, None, None, "", "*", "Bash", "Bash", "Write", "Bash|Read", "Write, Read", " Bash ", "bash"),
    *("Ba.*", "^(Read|Write)$", "Rea", "B*", "(?i)bash", "(?i:bash)", "Bash(git *)", "^(?!Bash)", "["),
)
_RULES = (
    *("", "Bash", "Bash(git *)", "Bash(git status)", "Bash(git log:*)", "Bash(echo *)", "Bash(* --version)"),
    *("Bash(ls*)", "Bash(date)", "Write", "Write(*.ts)", "Write(src/**)", "Write(/docs/*.md)", "Edit(*.ts)"),
    *("Read(**/*.md)", "Read(./README.md)", "Bash|Write", "bash(git *)"),
)
_ENDINGS = (
    *[""] * 14,
    *("exit 1", "exit 2", "echo text", "echo '{broken}'", printing({"decision": "block"})),
    *map(deciding, ("deny", "ask", "allow")),
)
_EXTRAS = ({"timeout": 30}, {"async": True}, {"onFailure": "block"}, {"shell": "bash"}, {"note": 1})
_FLAWS = ({"timeout": "5"}, {"type": "shell"}, {"args": "x"}, {"async": "true"}, {"if": ["Bash"]})
_KEYS = (
    *({"disableAllHooks": value} for value in (True, False, False)),
    {"allowManagedHooksOnly": True},
    {"model": 5},
    {"enabledPlugins": {"kit@skills-dir": False}},
    {"parked": {"PreToolUse": [{"hooks": []}]}},
    {"Stop": [{"hooks": [command("true")]}]},
)
_SIMPLE_COMMANDS = (
    *("git status", "git log -1", "git --version", "ls", "ls -a > /dev/null", "date", "echo hi"),
    *('echo "git status"', "A=1 git status", "env git --version", "timeout 5 ls", "nice -n 5 date"),
    *('echo "now $(date)"', "echo $(date)", "echo $HOME", 'echo "$NAME"', "echo $NAME", "sh -c 'git status'"),
)
_SHAPES = ("{}", "{}", "{}", "{} && {}", "{}; {}", "{} | {}", "({})", "if {}; then {}; fi", "{}\n{}")


def generate(seed):
    rng = random.Random(seed)
    shared = [_group(rng) for _ in range(2)]  # Whole groups that several levels repeat.
    paths = [path for path in (USER, PROJECT, LOCAL, MANAGED) if rng.random() < 0.75]
    files = {path: _settings(rng, shared, flawless=path == MANAGED) for path in paths}
    files["project/README.md"] = "hello\n"
    if rng.random() < 0.4:
        files[f"{_PLUGIN}/.claude-plugin/plugin.json"] = {"name": "kit"}
        files[f"{_PLUGIN}/hooks/hooks.json"] = {"hooks": _settings(rng, shared)["hooks"]}
    case = {"name": f"generated/{seed}", "files": files, "setup": "git init -q; mkdir -p src"}
    if rng.random() < 0.3:
        case["settings"] = json.dumps(_settings(rng, shared))
    if rng.random() < 0.5:
        case["trust"] = "project"
    if rng.random() < 0.15:
        case["cwd"] = "project/src"
    calls = [("Bash", {"command": _command_line(rng)}) for _ in range(3)]
    written = rng.choice(("a.ts", "src/b.ts", "src/c.py", "docs/d.md"))
    calls.append(("Write", {"file_path": "{{ROOT}}/project/" + written, "content": "x"}))
    calls.append(("Read", {"file_path": "{{ROOT}}/project/README.md"}))
    probes = [
        {"event": event, "tool_name": name, "tool_input": fields}
        for name, fields in calls
        for event in ("PreToolUse", "PostToolUse")
    ]
    return {**case, "probes": probes}


def _settings(rng, shared, flawless=False):
    events = {
        event: [rng.choice(shared) if rng.random() < 0.2 else _group(rng) for _ in range(rng.randint(1, 3))]
        for event in ("PreToolUse", "PostToolUse")
    }
    if not flawless and rng.random() < 0.15:  # A flaw in a managed file stops Claude Code from starting.
        rng.choice([*events.values()]).append({"hooks": [command("mark flawed") | rng.choice(_FLAWS)]})
    return {"hooks": events, **(rng.choice(_KEYS) if rng.random() < 0.15 else {})}


def _group(rng):
    matcher = rng.choice(_MATCHERS)
    handlers = [_handler(rng) for _ in range(rng.randint(1, 3))]
    return {**({} if matcher is None else {"matcher": matcher}), "hooks": handlers}


def _handler(rng):
    name, ending = rng.choice("abcd"), rng.choice(_ENDINGS)
    if ending:
        handler = command(f"mark {name}{_ENDINGS.index(ending)}; {ending}")
    else:
        handler = command("mark", args=[name]) if rng.random() < 0.2 else command(f"mark {name}")
    if rng.random() < 0.35:
        handler["if"] = rng.choice(_RULES)
    return handler | (rng.choice(_EXTRAS) if rng.random() < 0.4 else {})


def _command_line(rng):
    return rng.choice(_SHAPES).format(rng.choice(_SIMPLE_COMMANDS), rng.choice(_SIMPLE_COMMANDS))
