"""How a PreToolUse hook can end, and whether Claude Code then stops the call."""

from tests.firing.settings import USER, command, deciding, on, printing, specific

_DENY = specific(permissionDecision="deny")
_ALWAYS_STOP = {
    "exit-2": "exit 2",
    "exit-2-despite-allow": f"{deciding('allow')}; exit 2",
    "exit-2-with-broken-json": "echo '{\"a\":}'; exit 2",
    "missing-python-script": "python3 missing.py",
    "missing-sh-script": "sh missing.sh",
    "syntax-error": "if then",
    "reads-like-a-missing-script": "echo 'No such file' >&2; exit 2",
    "deny": deciding("deny"),
    "ask": deciding("ask"),
    "ask-then-exit-1": f"{deciding('ask')}; exit 1",
    "deny-then-exit-1": f"{deciding('deny')}; exit 1",
    "deny-then-signal": f"{deciding('deny')}; kill -9 $$",
    "deny-after-blank-line": f"echo; {deciding('deny')}",
    "deny-after-bom": f"printf '\\357\\273\\277'; {deciding('deny')}",
    "deny-from-a-child": f"({deciding('deny')}) & exit 0",
    "extra-key": printing({**_DENY, "x": 1}),
    "legacy-block": printing({"decision": "block"}),
    "legacy-block-beside-allow": printing({"decision": "block", **specific(permissionDecision="allow")}),
    "legacy-approve-beside-deny": printing({"decision": "approve", **_DENY}),
    "legacy-block-with-wrong-event": printing({"decision": "block", **specific("Stop")}),
    "rewake-under-print-mode": command("exit 2", asyncRewake=True),
}
_STOP_ON_FAILURE = {
    "exit-1": "exit 1",
    "no-such-program": "./missing.sh",
    "no-such-program-exec": command("./missing", args=[]),
    "empty-command": "",
    "signal": "kill -9 $$",
    "deny-then-hang": command(f"{deciding('deny')}; sleep 5", timeout=0.3),
    "allow-then-exit-1": f"{deciding('allow')}; exit 1",
    "broken-json": "echo '{\"a\":}'",
    "not-a-number": 'echo \'{"decision":"block","x":NaN}\'',
    "two-objects": f"echo {{}}; {deciding('deny')}",
    "no-event-name": printing({"hookSpecificOutput": {"permissionDecision": "deny"}}),
    "wrong-event-name": printing(specific("Stop", permissionDecision="deny")),
    "legacy-deny": printing({"decision": "deny"}),
    "permission-block": printing(specific(permissionDecision="block")),
    "null-field": printing({**_DENY, "systemMessage": None}),
    "mistyped-field": printing(specific(permissionDecision="deny", additionalContext=1)),
    "plugin-root-outside-a-plugin": "exit 2 # ${CLAUDE_PLUGIN_ROOT}",
    "announces-async": "echo '{\"async\":true}'; exit 2",
}
_NEVER_STOP = {
    "silent": "true",
    "text": "echo hello",
    "allow": deciding("allow"),
    "text-before": f"echo hello; {deciding('deny')}",
    "text-after": f"{deciding('deny')}; echo; echo bye",
    "on-stderr": f"{deciding('deny')} >&2",
    "in-a-list": printing([_DENY]),
    "log-lines": "echo '{\"a\":1}'; echo '{\"b\":1}'",
    "top-level-permission": printing({"permissionDecision": "deny"}),
    "streams-by-name": "[ $(uname) = Linux ] && { cat /dev/stdin || echo >/dev/stderr; } && exit 2; exit 0",
    "async": command("exit 2", async_=True),
    "async-in-the-answer": printing({"async": True, **_DENY}),
}


def outcome_case(strict):
    """Every ending as one firing case, with or without `onFailure: "block"`."""
    handlers, probes = [], []
    for endings, stopped in ((_ALWAYS_STOP, True), (_STOP_ON_FAILURE, strict), (_NEVER_STOP, False)):
        for name, ending in endings.items():
            handler = command(ending) if isinstance(ending, str) else ending
            handlers.append(
                {**handler, "if": f"Bash(echo {name})", **({"onFailure": "block"} if strict else {})}
            )
            call = {"tool_name": "Bash", "tool_input": {"command": f"echo {name}"}}
            probes.append({"event": "PreToolUse", **call, "fired": [], "stopped": stopped})
    name = "outcomes/on-failure-block" if strict else "outcomes/default"
    return {"name": name, "files": {USER: on("PreToolUse", *handlers)}, "probes": probes}
