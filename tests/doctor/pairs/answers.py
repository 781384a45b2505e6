"""Slips in what a hook answers."""

import json

from tests.doctor.building import GUARD, LOCAL, hook, rules
from tests.doctor.mistakes import BASH, EDITED, EDITS, READS_COMMAND
from tests.doctor.pairs.building import LOADS, PAIRS, PATH, REFUSE, inline, pair

pair("approves-the-rest", BASH, "sh", GUARD + "\n<>", """echo '{"decision": "approve"}'""", "exit 0")
pair("silent-block", EDITED, "sh", 'if ! pytest one.py<>; then echo "See above" >&2; exit 2; fi', "", " >&2")
pair(
    "silent-block",
    EDITED,
    "sh",
    'if ! out=$(make lint); then echo "$out"<>; echo "Lint failed" >&2; exit 2; fi',
    "",
    " >&2",
)
pair(
    "silent-block",
    EDITED,
    "sh",
    """make lint >&2 || echo '{"decision": "block", "<>": "Lint fails"}'""",
    "message",
    "reason",
)
pair("invalid-answer", "SessionStart", "sh", "echo '<>'", '{"sprint": "Payments"}', "The sprint is Payments")
pair(
    "invalid-answer",
    EDITED,
    "sh",
    """echo '{"continue": true, "<>": "It is formatted"}'""",
    "hook_feedback",
    "systemMessage",
)
pair(
    "guard-cannot-block",
    BASH,
    "sh",
    READS_COMMAND + "if [[ $c == *helm* ]]; then echo '<>'; fi",
    '{"continue": false}',
    '{"decision": "block", "reason": "No"}',
)
pair(
    "guard-cannot-block",
    "SessionEnd",
    "sh",
    'if git status -s | grep -q .; then echo "<>" >&2; exit 1; fi',
    "BLOCKED: commit first",
    "Uncommitted files",
)
pair("unheard-output", EDITED, "sh", "pytest -q <>", "| tail", ">&2 || exit 2", **{"async": True})
pair(
    "unheard-output",
    BASH,
    "sh",
    READS_COMMAND + 'if [[ $c == *helm* ]]; then echo "WARNING: this is live"<>; exit 1; fi',
    "",
    " >&2",
)
pair(
    "unheard-output",
    EDITED,
    "sh",
    PATH + 'if grep -q TODO "$f"; then echo "$f has a TODO" >&2; exit <>; fi',
    "1",
    "2",
)
pair(
    "unheard-output",
    "UserPromptSubmit",
    "sh",
    "echo '<>'",
    '{"systemMessage": "Read STYLE.md before responding."}',
    "Read STYLE.md before responding.",
)
pair("unheard-output", "SessionStart", "sh", 'echo "On branch $(git branch --show-current)"<>', " >&2", "")
pair(
    "guard-cannot-block",
    BASH,
    "py",
    LOADS
    + 'try:\n    if "helm" in str(event):\n'
    + '        print("No", file=sys.stderr)\n        sys.exit(2)\nexcept<>:\n    pass',
    "",
    " Exception",
)
pair(
    "guard-cannot-block",
    "Setup",
    "sh",
    "<>make test | tail\nif [ $? -eq 0 ]; then date >/dev/null; fi",
    "",
    "set -o pipefail\n",
)
pair(
    "silent-block",
    EDITED,
    "sh",
    'pytest one.py<>\nstatus=$?\nif [ $status -ne 0 ]; then echo "Tests fail" >&2; exit 2; fi',
    "",
    " >&2",
)
pair(
    "stop-loop",
    "Stop",
    "sh",
    "claude -p<> 'Update the docs' >/dev/null",
    "",
    " --bare",
    {"bin/claude": "#!/bin/sh\n"},
)
pair(
    "silent-block",
    EDITED,
    "sh",
    PATH + 'eslint "$f" <> || { echo "Errors in $f" >&2; exit 2; }',
    "2>&1",
    ">&2",
)
pair("worktree-path", "WorktreeCreate", "sh", 'echo "<>"', "Nothing to set up", "/tmp/my tree")
pair(
    "invalid-answer",
    EDITS,
    "sh",
    """echo '{"decision": "block", "reason": "Not here."<>}'""",
    ', "additionalContext": "Make a worktree."',
    "",
)
pair(
    "unheard-output",
    EDITED,
    "sh",
    '[ -d node_modules ] || { echo "<>"; exit 0; }\nnpx eslint . >&2 || exit 2',
    "Nothing is installed; run 'npm ci'",
    "skipped",
)
pair("worktree-path", "WorktreeCreate", "sh", "echo '<>'", "{}", "/tmp/tree")
pair(
    "invalid-answer",
    EDITED,
    "sh",
    PATH + """printf '{"systemMessage": "Saved %s<>It is new."}' "$f\"""",
    r"\n",
    ". ",
)
pair(
    "unheard-output",
    EDITED,
    "sh",
    "errors=($(ls))\nif [ ${#errors[@]} -gt 0 ]; then <>; fi",
    "exit 1",
    REFUSE,
)
pair(
    "unheard-output",
    EDITED,
    "sh",
    'date >> /tmp/edits\nif [ "$(wc -l < /tmp/edits)" -gt 9 ]; then\n'
    '{ echo "That was ten edits."; echo "It is a big change."; echo "A subagent is better."; } <>\nfi',
    "",
    ">&2; exit 2",
)
pair(
    "invalid-answer",
    "SessionStart",
    "js",
    "console.log(JSON.stringify({hookSpecificOutput: <>}))",
    '"Use pnpm"',
    '{hookEventName: "SessionStart", additionalContext: "Use pnpm"}',
)
pair(
    "guard-cannot-block",
    EDITED,
    "sh",
    "echo '<>'",
    '{"decision": "block", "reason": "It is too long"}',
    '{"systemMessage": "It is too long"}',
    **{"async": True},
)
pair(
    "guard-cannot-block",
    "Stop",
    "sh",
    'if [ "$CLAUDE_PROJECT_DIR" = "$HOME" ]; then echo "Refusing to <>" >&2; exit 1; fi',
    "let this turn end",
    "use the home folder",
)
pair(
    "silent-block",
    BASH,
    "sh",
    READS_COMMAND
    + 'if ! command -v node >/dev/null; then echo "node is not installed" >&2; fi\n'
    + 'if [[ $c == *sudo* ]]; then echo "Not here" <>; exit 2; fi',
    "",
    ">&2",
)
pair(
    "unheard-output",
    EDITED,
    "js",
    'try { require("child_process").execSync("node -c app.js") }\n'
    'catch { console.error("There is a syntax error in app.js"); <> }',
    "",
    "process.exit(2)",
)
inline(
    "unheard-output",
    "SessionStart",
    'cat "$CLAUDE_PROJECT_DIR"/<>.md',
    "long",
    "short",
    {"project/long.md": "é " * 5001, "project/short.md": "é " * 4999},
)
pair(
    "approves-the-rest",
    BASH,
    "sh",
    READS_COMMAND
    + """[[ $c == *cmake* ]] || exit 0\necho '{"hookSpecificOutput": {"hookEventName": "PreToolUse", """
    + """<>"additionalContext": "There is a build script"}}'""",
    '"permissionDecision": "allow", ',
    "",
)

pair("invalid-answer", "Stop", "sh", """echo '{"<>": "Save your notes"}'""", "stopReason", "systemMessage")
pair(
    "invalid-answer",
    "Stop",
    "sh",
    """if [ -f /tmp/on ]; then npm test <> || bad=1; fi\n[ -z "$bad" ] || echo '{"systemMessage": "Red"}'""",
    "2>&1",
    ">&2",
)
pair(
    "silent-block",
    BASH,
    "sh",
    'echo "Hook triggered" >&2\nif grep -q helm; then echo "Ask first" <>; exit 2; fi',
    "",
    ">&2",
)
pair(
    "guard-cannot-block",
    EDITED,
    "sh",
    PATH + 'if [[ $f == *.lock ]]; then echo "<>" >&2; exit 2; fi\nprettier -w "$f" >/dev/null',
    "BLOCKED: cannot modify a lock file",
    "Now run the installer",
)
pair(
    "unheard-output",
    "PreCompact",
    "sh",
    'echo "<>"',
    "- Commit your work first",
    "Keep the list of open tasks",
)
pair(
    "silent-block",
    "TaskCompleted",
    "sh",
    "if ! make check <>; then echo 'Checks fail' >&2; exit 2; fi",
    "2>&1 >&2",
    ">&2",
)
ASK = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}'
pair("invalid-answer", BASH, "sh", f"if grep -q helm; then echo '{ASK}'; exit <>; fi", "2", "0")
inline("unheard-output", "SessionStart", """echo '{"systemMessage": "On main"}' # <>""", "context", "banner")
pair(
    "unheard-output",
    "Stop",
    "py",
    """
    import json, os, sys
    if not json.load(sys.stdin)["stop_hook_active"] and os.system("pytest >&2"):
        print(json.dumps({<>: "Fix the tests."}))
    """,
    '"continue": True, "systemMessage"',
    '"decision": "block", "reason"',
)
pair(
    "unheard-output",
    "UserPromptSubmit",
    "py",
    """
    import os, sys
    open("/tmp/log", "a").write("asked")
    print(f"The plan so far\\n- open: {os.listdir()}\\n- done: none"<>)
    """,
    ", file=sys.stderr",
    "",
)
BINSTUB = {"project/bin/rubocop": "#!/usr/bin/env ruby\nload ARGV[0]\n", "bin/ruby": "#!/bin/sh\n"}
inline(
    "unheard-output",
    "PostToolUse:Edit",
    '"$CLAUDE_PROJECT_DIR"/bin/rubocop app/a.rb<>',
    "",
    " >&2 || exit 2",
    BINSTUB,
)
pair(
    "guard-cannot-block",
    "Stop",
    "sh",
    'jq -e .stop_hook_active >/dev/null && exit\n[ -f /tmp/done ] && exit\necho "Keep working" >&2\nexit <>',
    "1",
    "2",
)
pair(
    "silent-block",
    EDITED,
    "sh",
    "ruff check a.py >/dev/null && exit\n<>\nexit 2",
    ":",
    'echo "It fails"',
    asyncRewake=True,
)
REWRITES = (
    """jq '{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: (.tool_input | .timeout = 9)}}'"""
)
pair("invalid-answer", BASH, "sh", "<>", "jq '.tool_input.timeout = 9'", REWRITES)
pair(
    "invalid-answer",
    BASH,
    "py",
    LOADS + 'event["tool_input"]["command"] += " -q"\n<>',
    "print(json.dumps(event))",
    'print(json.dumps(event), file=open("/tmp/log", "a"))',
)
pair(
    "invalid-answer",
    BASH,
    "js",
    "const input = { command: 'ls', timeout: 9 };\nconsole.log(JSON.stringify(<>));",
    "{ decision: 'approve', modifiedToolInput: input }",
    "{ hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: input } }",
)
pair(
    "guard-cannot-block",
    BASH,
    "py",
    LOADS
    + """answer = {"hookSpecificOutput": {<>"permissionDecision": "deny"}}
if event.get("cwd"):
    answer["hookSpecificOutput"]["permissionDecisionReason"] = "Not in " + event["cwd"]
print(json.dumps(answer))""",
    "",
    '"hookEventName": "PreToolUse", ',
)
pair("guard-cannot-block", "Setup", "sh", '[ -d /srv ] || { echo "There is no /srv"; exit <>; }', "2", "0")
inline("unheard-output", "PostCompact", "bash -c '<>; true'", 'cat "$CLAUDE_PROJECT_DIR/NOTES.md"', ":")
ALLOWS = {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}
APPROVER = hook("PermissionRequest:Bash", f"echo '{json.dumps(ALLOWS)}'")
PAIRS.append(
    ("approves-the-rest", *({**APPROVER, **rules(LOCAL, ask=rule)} for rule in ("Bash(rm *)", "Edit(a.txt)")))
)

CONTEXT = json.dumps({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Hello"}})
pair("invalid-answer", "SessionStart", "sh", f"echo '{CONTEXT}' <>", ">&2", "")
pair(
    "silent-block", EDITED, "sh", "ruff check . <> || { echo Fix it >&2; exit 2; }", "2>/dev/null >&2", ">&2"
)
APPROVES = """jq -n '{decision: "approve", reason: "<>"}' """
pair("unheard-output", BASH, "sh", APPROVES, "You must run the tests first", "Read-only")
ENCODES = r'''text=$(git log -1 | jq -Rs .)
echo "{\"systemMessage\": <>}"'''
pair("spliced-input", "Stop", "sh", ENCODES, r"\"$text\"", "$text")
LISTS = r'''found=$(grep <> TODO notes.md)
echo "{\"systemMessage\": \"$found\"}"'''
pair("spliced-input", "Stop", "sh", LISTS, "-n", "-c")

SETS_A_CODE = """function main() {
  if (require("fs").existsSync("/tmp/stale")) {
    console.error("Warning: the build is stale");
    process.exitCode = <>;
    return;
  }
  process.exitCode = 0;
}
main();"""
pair("unheard-output", EDITED, "js", SETS_A_CODE, "0", "2")
inline("unheard-output", "Stop", "test -d /srv || echo 'Falta la carpeta srv' <>", "", ">>/tmp/log")
FINDS = """ruff check a.py >/dev/null || echo '{<>: "ruff found issues"}' """
pair("unheard-output", EDITED, "sh", FINDS, '"systemMessage"', '"decision": "block", "reason"')
pair(
    "stop-loop", "Stop", "sh", '[ "$(date +%s)" -lt <> ] || exit 0\necho Wait >&2; exit 2', "9", '"$deadline"'
)
for task in ("Write a summary to notes/today.md.", "1. Run `npm test`, and say if it passes"):
    VERDICT = "Did Claude run the tests? If not, refuse."
    PAIRS.append(("toolless-prompt", *(hook("Stop", type="prompt", prompt=text) for text in (task, VERDICT))))
