"""Longer scripts, as people write them: each with the one rule that it breaks, if any. Model-labelled."""
# ruff: noqa: E501

from tests.doctor.building import GUARD, HOOKS, hook, rules, script
from tests.doctor.mistakes import BASH, EDITED, EDITS

SHELL_GUARD = """
#!/usr/bin/env bash
set -euo pipefail
INPUT="$(cat)"
FILE_PATH="$(printf '%s' "$INPUT" | jq -r '<field> // empty')"
[[ -z "$FILE_PATH" ]] && exit 0
PROTECTED=(".env" "package-lock.json" ".git/")
for pattern in "${PROTECTED[@]}"; do
  if [[ "$FILE_PATH" == *"$pattern"* ]]; then
    echo "Cannot edit $FILE_PATH: it matches '$pattern'" <stream>
    exit <code>
  fi
done
exit 0
"""
PYTHON_GUARD = '''
#!/usr/bin/env python3
"""Checks shell commands. Exit 1 would not block."""
import json
import re
import sys

RULES = [(r"^grep\\b", "Use rg"), (r"\\bsudo\\b", "No sudo")]


def issues_in(command: str) -> list[str]:
    return [message for pattern, message in RULES if re.search(pattern, command)]


def main():
    try:
        data = json.load(sys.stdin)
    except json.JSONDecodeError as error:
        print(f"Error: invalid JSON: {error}", file=sys.stderr)
        sys.exit(1)
    if data.get("tool_name", "") != "Bash":
        sys.exit(0)
    issues = issues_in(data<field>)
    if issues:
        for message in issues:
            print(f"• {message}"<stream>)
        sys.exit(<code>)


if __name__ == "__main__":
    main()
'''
CLASS_GUARD = """
import json
import sys

BLOCK = <code>


class Guard:
    def __init__(self, event):
        self.command = event["tool_input"].get("command", "")

    def allows(self):
        return "sudo" not in self.command


if not Guard(json.load(sys.stdin)).allows():
    print("sudo is blocked"<stream>)
    sys.exit(BLOCK)
"""
NODE_GUARD = """
#!/usr/bin/env node
async function readInput() {
  const chunks = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  return JSON.parse(Buffer.concat(chunks).toString());
}

async function main() {
  const input = await readInput();
  const path = input<field> || "";
  if (path.includes(".env")) {
    console.<stream>("You cannot read the .env file");
    process.exit(<code>);
  }
}

main();
"""
PYTHON_STOP = """
import json, subprocess, sys

event = json.load(sys.stdin)
<check>
result = subprocess.run(["make", "check"], capture_output=True, text=True)
if result.returncode != 0:
    print(json.dumps({"decision": "block", "reason": result.stdout[-2000:]}))
"""
SHELL_JSON = """
#!/bin/sh
command=$(jq -r '.tool_input.command')
<before>
case "$command" in
  *"--no-verify"*)
    printf '{"hookSpecificOutput":{"hookEventName":"<event>","permissionDecision":"deny","permissionDecisionReason":"%s"}}\\n' "Keep the checks"
    ;;
esac
<after>
"""


def variant(on, kind, text, defaults):
    def build(**changes):
        filled = text
        for name, value in (defaults | changes).items():
            filled = filled.replace(f"<{name}>", value)
        return script(on, kind, filled)

    return build


shell = variant(EDITS, "sh", SHELL_GUARD, {"field": ".tool_input.file_path", "stream": ">&2", "code": "2"})
STDERR = ", file=sys.stderr"
python = variant(
    BASH, "py", PYTHON_GUARD, {"field": '["tool_input"]["command"]', "stream": STDERR, "code": "2"}
)
classy = variant(BASH, "py", CLASS_GUARD, {"stream": STDERR, "code": "2"})
node = variant(
    "PreToolUse:Read", "js", NODE_GUARD, {"field": ".tool_input?.file_path", "stream": "error", "code": "2"}
)
stop = variant("Stop", "py", PYTHON_STOP, {"check": 'if event["stop_hook_active"]: sys.exit()'})
answer = variant(BASH, "sh", SHELL_JSON, {"before": "", "after": "", "event": "PreToolUse"})

SCRIPTS = [
    *((None, build()) for build in (shell, python, classy, node, stop, answer)),
    *(("guard-cannot-block", build(code="1")) for build in (shell, python, classy, node)),
    *(("silent-block", build(stream="")) for build in (shell, python, classy)),
    ("silent-block", node(stream="log")),
    ("guard-cannot-block", shell(code="3")),
    ("guard-cannot-block", python(code="-1")),
    ("wrong-input-field", shell(field=".input.file_path")),
    ("wrong-input-field", shell(field=".tool_input.filename")),
    ("wrong-input-field", shell(field='.["file_path"]')),
    ("wrong-input-field", python(field='.get("parameters", {}).get("command", "")')),
    ("wrong-input-field", python(field='["tool_input"].get("cmd", "")')),
    ("wrong-input-field", node(field=".file_path")),
    ("wrong-input-field", node(field="['toolInput'].file_path")),
    ("stop-loop", stop(check="")),
    ("stop-loop", stop(check='"""Ignores stop_hook_active for now."""')),
    ("guard-cannot-block", answer(event="PostToolUse")),
    ("guard-cannot-block", answer(before='echo "[guard] $command"')),
    ("guard-cannot-block", answer(after="echo Checked")),
    (None, answer(before='echo "[guard] $command" >> "$HOME/guard.log"')),
    (None, answer(after="echo Checked >&2")),
    ("guard-cannot-block", hook(EDITS, "jq -r .tool_input.file_path | grep -qv '[.]env$'")),
    ("guard-cannot-block", hook(BASH, "! jq -r .tool_input.command | grep -q 'rm -rf'")),
    ("guard-cannot-block", hook(BASH, "echo 'Shell commands are blocked here' >&2; exit 1")),
    ("guard-cannot-block", hook(BASH, "npm test >&2 || exit 1", **{"if": "Bash(git commit *)"})),
    (
        "guard-cannot-block",
        hook(EDITS, '[ "$(git branch --show-current)" != main ] || { echo "Make a branch" >&2; exit 1; }'),
    ),
    (
        "guard-cannot-block",
        hook(
            "Stop",
            "jq -e .stop_hook_active && exit; npm test >&2 || { echo 'Fix the tests before you stop' >&2; exit 1; }",
        ),
    ),
    ("silent-block", hook(BASH, "grep -q sudo && { echo No 2>&1; exit 2; }; true")),
    (
        "silent-block",
        hook("Stop", "jq -e .stop_hook_active >/dev/null && exit; npm test >/dev/null 2>&1 || exit 2"),
    ),
    ("silent-block", hook(EDITED, 'out=$(make lint 2>&1) || { echo "$out"; exit 2; }')),
    ("unknown-variable", hook(EDITED, 'for f in $CLAUDE_FILE_PATHS; do black "$f"; done')),
    ("wrong-input-field", hook(EDITED, 'black "$1"')),
    ("unknown-variable", hook(BASH, "python3 -c \"import os; print(os.environ['TOOL_INPUT'])\"")),
    ("unknown-variable", hook(EDITED, 'echo "$STDIN_JSON" | jq -r .tool_input.file_path')),
    ("relative-path", script(EDITED, "py", "pass", "uv run .claude/hooks/check.py")),
    ("relative-path", script(BASH, "sh", "true", "sh -c 'bash .claude/hooks/check.sh'")),
    ("missing-script", hook(BASH, f"python3 -u {HOOKS}/gone.py 2>/dev/null || true")),
    ("missing-script", hook(BASH, f"{HOOKS}/gone")),
    ("missing-program", hook(EDITED, f"/opt/tools/bin/formatter {HOOKS}")),
    (
        "missing-program",
        script(EDITED, "sh", 'f=$(jq -r .tool_input.file_path)\n[ -n "$f" ] || exit 0\npretier --write "$f"'),
    ),
    ("bashism", hook(EDITED, "for f in *.{js,ts}; do date; done")),
    ("bashism", hook(EDITED, 'f=$(jq -r .tool_input.file_path); date "${f//a/b}"')),
    ("bashism", hook(EDITED, "function go { date; }; go")),
    ("slow-hook", hook(EDITED, "npx jest --coverage")),
    ("slow-hook", hook(EDITED, "python3 -m unittest discover -s tests")),
    ("slow-hook", hook(EDITED, "npm test -- --silent")),
    ("slow-hook", hook(EDITED, 'make -C "$CLAUDE_PROJECT_DIR" test')),
    ("slow-hook", hook(EDITED, 'pytest "$CLAUDE_PROJECT_DIR/tests"')),
    ("slow-hook", hook("PreToolUse:*", "pnpm dlx guard")),
    ("no-terminal", hook("Stop", "echo done | tee /dev/tty")),
    ("no-terminal", script(BASH, "sh", "exec < /dev/tty\nread answer")),
    (None, hook(EDITED, "pytest -q tests/test_smoke.py >&2")),
    (
        None,
        hook(
            BASH,
            """jq -r '"\\(.tool_input.command) - \\(.tool_input.description // "none")"' >> ~/commands.log""",
        ),
    ),
    (
        None,
        hook(
            EDITS,
            """python3 -c "import json, sys; p = json.load(sys.stdin)['tool_input']['file_path']; '.env' in p and (print('No', file=sys.stderr), sys.exit(2))" """,
        ),
    ),
    (None, hook("SessionStart", "git status --short; cat TODO.md 2>/dev/null || true")),
    (
        None,
        hook(
            "PostToolUse:Bash",
            "jq -e .tool_response.interrupted >/dev/null && { echo 'Blocked on input' >&2; exit 2; }; true",
        ),
    ),
    (
        None,
        script(
            BASH,
            "sh",
            'command=$(jq -er .tool_input.command) || { echo "No command in the input" >&2; exit 1; }\necho "$command" >> "$HOME/log"',
        ),
    ),
    (None, script(BASH, "sh", 'cat >> "$HOME/log" || exit 1')),
    (
        None,
        script(
            BASH,
            "py",
            'import json, sys\nevent = json.load(sys.stdin)\nif "tool_input" not in event:\n    sys.exit(1)',
        ),
    ),
]

NODE_STOP = """
import { readFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
const event = JSON.parse(readFileSync(0, "utf8"));
<check>
const { status, stdout } = spawnSync("npm", ["test"], { encoding: "utf8" });
if (status !== 0) {
  process.stdout.write(JSON.stringify({ decision: "block", reason: stdout }));
}
"""
FORMATTER = """
#!/bin/bash
set -e
cd "$CLAUDE_PROJECT_DIR"
payload=$(cat)
file=$(jq -r '<field>' <<<"$payload")
if [[ $file == *.py && -f $file ]]; then
  if ! output=$(ruff check <file> 2>&1); then
    echo "$output" <stream>
    exit 2
  fi
fi
"""
PROMPT_FILTER = """
import json, re, sys
from pathlib import Path

payload = json.loads(sys.stdin.read() or "{}")
text = payload.get("<field>", "")
Path.home().joinpath("prompts.log").write_text(payload["session_id"])
if re.search(r"(?i)password\\s*=", text):
    sys.<stream>.write("This prompt holds a password\\n")
    raise SystemExit(<code>)
print("Today is a weekday")
"""
node_stop = variant("Stop", "js", NODE_STOP, {"check": "if (event.stop_hook_active) process.exit(0);"})
formatter = variant(
    EDITED, "sh", FORMATTER, {"field": ".tool_input.file_path", "file": '"$file"', "stream": ">&2"}
)
prompt = variant(
    "UserPromptSubmit", "py", PROMPT_FILTER, {"field": "prompt", "stream": "stderr", "code": "2"}
)
PLUGIN = {"home/.claude/skills/kit/.claude-plugin/plugin.json": {"name": "kit"}}

SCRIPTS += [
    *((None, build()) for build in (node_stop, formatter, prompt)),
    ("stop-loop", node_stop(check="// TODO: stop_hook_active")),
    ("wrong-input-field", node_stop(check="if (event.stopHookActive) process.exit(0);")),
    ("wrong-input-field", formatter(field=".tool.input.file_path")),
    ("unquoted-path", formatter(file="$file")),
    ("unquoted-path", formatter(file="${file}")),
    ("silent-block", formatter(stream="")),
    ("wrong-input-field", prompt(field="message")),
    ("wrong-input-field", prompt(field="content")),
    ("silent-block", prompt(stream="stdout")),
    ("guard-cannot-block", prompt(code="1")),
    (
        "guard-cannot-block",
        hook(
            BASH,
            "case $(jq -r .tool_input.command) in *DROP*) echo 'Not on this database' >&2; exit 1;; esac",
        ),
    ),
    (
        "guard-cannot-block",
        hook(BASH, """grep -q sudo && echo '{"continue": false, "stopReason": "Blocked"}' || true"""),
    ),
    ("guard-cannot-block", hook(BASH, """if grep -q sudo; then echo "{'decision': 'block'}"; fi""")),
    (
        "guard-cannot-block",
        script(BASH, "sh", "if grep -q sudo; then echo No >&2; exit 2; fi", f"{HOOKS}/check.sh &"),
    ),
    (
        "guard-cannot-block",
        script(BASH, "sh", "if grep -q sudo; then echo No >&2; exit 2; fi", f"{HOOKS}/check.sh; exit 0"),
    ),
    ("guard-cannot-block", hook("PreCompact", "echo 'Compaction is not allowed' >&2; exit 1")),
    ("guard-cannot-block", script(BASH, "py", 'print({"decision": "block", "reason": "No"})')),
    ("dead-matcher", hook("PostToolUse:Edit,Write,*.ts")),
    ("dead-matcher", hook("PostToolUse:Edit && Write")),
    ("dead-matcher", hook("PreToolUse:mcp__github__")),
    ("dead-matcher", hook("PreToolUse:mcp_github_.*")),
    ("dead-matcher", hook("PreToolUse:github__create_issue")),
    ("dead-matcher", hook("PreToolUse:all")),
    ("dead-matcher", hook("SessionStart:Startup")),
    ("dead-matcher", hook("Notification:Bash")),
    ("dead-matcher", hook("SubagentStop:Bash")),
    ("dead-if", hook("PreToolUse:Edit", **{"if": "Bash(git *)"})),
    ("dead-if", hook(BASH, **{"if": "Bash(git push *) && Bash(git commit *)"})),
    ("dead-if", hook(BASH, **{"if": "Bash(git push|git commit)"})),
    ("dead-if", hook("UserPromptSubmit", **{"if": "deploy"})),
    ("unknown-field", hook("Stop", cwd="web")),
    ("unknown-field", hook("Stop", env={"A": "1"})),
    ("unknown-field", hook("Stop", type="http", url="https://example.invalid/", method="PUT")),
    ("exec-form", hook(EDITED, "npx prettier", args=["--write", "."])),
    ("exec-form", hook(EDITED, "jq", args=[".", ">>", "log"])),
    ("exec-form", hook(EDITED, "node", args=["$HOME/hooks/a.js"])),
    ("missing-script", hook(EDITED, "node", args=["${CLAUDE_PROJECT_DIR}/tools/gone.js"])),
    ("missing-script", hook(EDITED, f"timeout 5 env A=1 bash {HOOKS}/gone.sh")),
    ("missing-program", hook(EDITED, "cat | jqq .")),
    ("missing-program", hook("Notification", "osascript -e 'display notification \"Hi\"'")),
    ("machine-path", hook(EDITED, "cd /home/kim/app && date")),
    ("machine-path", hook(EDITED, "cd /home/kim && date")),
    ("machine-path", hook(EDITED, "bash C:\\Users\\kim\\format.sh")),
    ("secret-in-settings", hook("Stop", "API_TOKEN={{TOKEN}} date")),
    (
        "secret-in-settings",
        hook("Stop", type="http", url="https://example.invalid/", headers={"X-Api-Key": "{{TOKEN}}"}),
    ),
    ("slow-hook", hook("PostToolUse:Write", 'cd "$CLAUDE_PROJECT_DIR" && npm run test:unit')),
    ("slow-hook", hook("PostToolUse:Write", "bash -c 'cargo build --release'")),
    ("slow-hook", hook("PostToolUse", "npx -y logger@1.2.3")),
    ("stop-loop", hook("Stop", "git diff --quiet || { echo 'Commit first' >&2; exit 2; }")),
    ("no-terminal", hook(BASH, "read -p 'Allow? ' answer")),
    ("unread-hooks", hook("Stop", file="project/.claude/settings.yaml")),
    ("unread-hooks", {**PLUGIN, **hook("Stop", file="home/.claude/skills/kit/.claude-plugin/hooks.json")}),
    ("unread-hooks", hook("Stop", file="project/claude/settings.json")),
    (None, hook("PreToolUse:Read|Grep|Glob|LS")),
    (None, hook("PreToolUse:mcp__plugin_kit_db__query")),
    (
        None,
        hook("PreToolUse:WebFetch|WebSearch", 'jq -r ".tool_input.url // .tool_input.query" >> "$HOME/log"'),
    ),
    (None, hook("PostToolUse:Bash", 'jq -r .tool_response.stdout >> "$HOME/log"')),
    (None, hook("PostToolUse:Write", 'black "$(jq -r .tool_response.filePath)"')),
    (None, hook("SessionStart:compact", "echo 'Reminder: use pnpm'")),
    (None, hook("SessionEnd:clear", 'rm -f "$CLAUDE_PROJECT_DIR"/.cache/*.tmp')),
    (
        None,
        hook("Notification", 'curl -s -H "Authorization: Bearer $NTFY_TOKEN" -d hi https://example.invalid/'),
    ),
    (None, hook(BASH, "if grep -q /home/kim/; then echo 'Not in that folder' >&2; exit 2; fi")),
    (None, hook(BASH, "if grep -q 'npm test'; then echo 'Use make test' >&2; exit 2; fi")),
    (None, hook("Stop", 'test -n "$CI" || date >> "${TMPDIR:-/tmp}/stops"')),
    (
        None,
        hook(
            "PermissionRequest:ExitPlanMode",
            """echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'""",
        ),
    ),
    (None, hook("UserPromptSubmit", "test -f NOTES.md && cat NOTES.md || true")),
    (None, hook("CwdChanged", 'env >> "$CLAUDE_ENV_FILE"')),
]

REFUSING_LIBRARY = """
refuse() { echo "Blocked: $1" >&2; exit <code>; }
if [[ "${BASH_SOURCE[0]}" == "$0" ]]; then echo "Blocked: this file is to be sourced" >&2; exit 1; fi
"""
USES_THE_LIBRARY = """
source "$(dirname "$0")/lib.sh"
if jq -r .tool_input.command | grep -q sudo; then refuse sudo; fi
"""
SCRIPTS += [
    (
        rule,
        {
            **script(BASH, "sh", USES_THE_LIBRARY),
            "project/.claude/hooks/lib.sh": REFUSING_LIBRARY.replace("<code>", code),
        },
    )
    for rule, code in (("guard-cannot-block", "1"), (None, "2"))
]
SCRIPTS += [
    ("invalid-answer", hook("SessionStart", """echo '{"systemMessage": "Hi"}'; echo '{"continue": true}'""")),
    ("invalid-answer", hook(EDITED, """echo Checking; echo '{"systemMessage": "Checked"}'""")),
]
READS_EVENT = "import json, sys\nevent = json.load(sys.stdin)\n"
SCRIPTS += [
    ("invalid-answer", script("SessionStart", "sh", 'cat <<END\n{"systemMessage": "One\nTwo"}\nEND')),
    (
        None,
        script(
            "SessionStart",
            "sh",
            'n=$(echo 1; echo 2)\n[ "$n" ] || echo "{\\"systemMessage\\": \\"Count $n\\"}"',
        ),
    ),
    (
        "guard-cannot-block",
        script(BASH, "sh", 'out=$(make lint || true)\nif [ $? -ne 0 ]; then echo "$out" >&2; exit 2; fi'),
    ),
    (
        "guard-cannot-block",
        script(BASH, "sh", "if make lint; then exit 0; fi\nif [ $? -eq 1 ]; then echo No >&2; exit 2; fi"),
    ),
    (
        "guard-cannot-block",
        script(EDITED, "sh", 'code=0\nif ! make; then echo "Fix the errors" >&2; code=1; fi\nexit $code'),
    ),
    ("wrong-input-field", script("PostToolUse:Bash", "py", READS_EVENT + 'event["tool_response"].lower()')),
    (None, script("PostToolUse:Bash", "py", READS_EVENT + 'str(event["tool_response"]).lower()')),
    (None, script("PostToolUse:mcp__notes__edit.*", "py", READS_EVENT + 'event["tool_input"]["filePath"]')),
    (
        None,
        script(
            BASH,
            "py",
            READS_EVENT + 'event["tool_input"].get("command") or event["tool"]["input"]["command"]',
        ),
    ),
    (
        "slow-hook",
        hook(EDITED, 'for d in api web; do if [ -f "$d/tsconfig.json" ]; then tsc --noEmit; fi; done'),
    ),
    (None, rules(deny="// === Files === , Read(.env)", allow="// === Tools (Read/Write) ===")),
]
DENIAL = '{"decision": "block", "reason": "Lint failed"}'
SCRIPTS += [
    ("unread-settings", {**hook("Stop"), "sh": "mkdir .claude/skills; ln -s kit .claude/skills/kit"}),
    ("missing-script", hook(BASH, f"uv run {HOOKS}/gone.py")),
    (
        "silent-block",
        script(BASH, "sh", 'make lint\nif [ -f .locked ]; then echo "The tree is locked"; exit 2; fi'),
    ),
    (
        "wrong-input-field",
        script(EDITS, "sh", "if jq -r .tool_input.content | grep -q TODO; then echo No >&2; exit 2; fi"),
    ),
    ("wrong-input-field", script(EDITED, "sh", 'grep -q black pyproject.toml || exit 0\nblack "$1"')),
    ("guard-cannot-block", script(BASH, "sh", f"if ! cargo clippy; then echo '{DENIAL}'; fi")),
    (None, script(BASH, "sh", f"if ! cargo clippy >&2; then echo '{DENIAL}'; fi")),
    ("unheard-output", script("Stop", "js", "let errors = count();\nif (errors > 0) process.exit(1);")),
]

_REFUSES_WITH_1 = 'if git diff --cached | grep -q AKIA; then echo "BLOCKED: a secret" >&2; exit 1; fi'
SCRIPTS += [
    (
        "guard-cannot-block",
        script(BASH, "sh", _REFUSES_WITH_1, 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/check.sh || true'),
    ),
    (None, script(EDITED, "js", "const page = process.argv[2] || path.join(__dirname, 'index.html');")),
    ("unheard-output", script(EDITED, "sh", "bin/rubocop app.rb\nexit 0")),
]
SCRIPTS += [
    (
        "guard-cannot-block",
        script(
            BASH, "sh", 'if grep -q "git reset"; then echo "WARNING: confirm with the user" >&2; exit 1; fi'
        ),
    ),
    ("unheard-output", script(EDITED, "sh", 'if ! black -q .; then echo "The formatter has failed" >&2; fi')),
]
SCRIPTS += [
    ("unheard-output", script(EDITED, "sh", "npx biome check --write src\nexit 0")),
    (
        "unheard-output",
        {**script(EDITED, "sh", "./gradlew compileKotlin -q\nexit 0"), "project/gradlew": "#!/bin/sh\n"},
    ),
    (None, script(EDITED, "sh", "ruff check --fix-only src\nexit 0")),
]

_LOAD = 'json.load(sys.stdin)["tool_input"]'
SCRIPTS += [
    (None, script(BASH, "sh", f'if [ "${{1:-}}" = --self-test ]; then echo "No block"; exit 1; fi\n{GUARD}')),
    (None, script("SessionStart", "sh", "apt-get install -y zig-0.13\nzig version")),
    (None, script("SessionStart", "sh", '[ -n "$CLAUDE_CODE_REMOTE" ] || exit 0\nzig version')),
    (None, script("SubagentStart", "sh", "jq -c '{agent: (.agent_type // .subagent_type)}' >> /tmp/agents")),
    (None, script("Stop", "sh", 'if ! make test; then echo "Set STRICT=1 to block"; exit 1; fi')),
    (
        None,
        script(
            BASH,
            "py",
            """
            import json, sys
            def kind(data):
                if "event" in data:
                    return data["event"]
                if "tool_response" in data:
                    return "after"
            open("/tmp/kinds", "a").write(kind(json.load(sys.stdin)) or "before")
            """,
        ),
    ),
    (
        "drained-input",
        script(
            EDITS,
            "sh",
            f"""python3 -c 'import json, sys; print({_LOAD}.get("new_string") or {_LOAD}["content"])'""",
        ),
    ),
    (
        "relative-path",
        {**script(BASH, "sh", f"if [ ! -f Chart.yaml ]; then exit 0; fi\n{GUARD}"), "project/Chart.yaml": ""},
    ),
]
SCRIPTS += [("unheard-output", script(EDITED, "sh", "lefthook run after-edit || true"))]
SCRIPTS += [
    (None, script("UserPromptSubmit", "sh", 'if [ "$1" = --version ]; then echo 1; fi\ngit status')),
    (
        "guard-cannot-block",
        script(
            BASH,
            "js",
            """
            const [,, command] = process.argv;
            const handlers = { bash() { if (isRisky()) { console.error("BLOCKED"); process.exit(1); } } };
            handlers[command]();
            """,
            f"node {HOOKS}/check.js bash",
        ),
    ),
]
