"""Slips, each with its correction: a rule, a setup that breaks it, and one that does not. Model-labelled."""

from tests.doctor.building import GUARD, HOOKS, PROJECT, hook, rules, script, settings
from tests.doctor.mistakes import BASH, EDITED, EDITS, READS_COMMAND

RAN = "PostToolUse:Bash"
PATH = "f=$(jq -r .tool_input.file_path)\n"
REFUSE = '{ echo "Not here" >&2; exit 2; }'
BY_PYTHON = """f=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["tool_input"]["file_path"])')\n"""
BY_SED = """f=$(grep -o '"file_path":"[^"]*"' | sed 's/.*:"//; s/"$//')\n"""
LOADS = "import json, sys\nevent = json.load(sys.stdin)\n"
APP = {"project/web/tsconfig.json": "{}", "project/package.json": {"scripts": {"lint": "eslint ."}}}
PAIRS = []


def pair(rule, on, kind, text, slip, correction, files=None, **fields):
    """`<>` in the script is where the two differ."""
    setups = (script(on, kind, text.replace("<>", piece), **fields) for piece in (slip, correction))
    PAIRS.append((rule, *({**setup, **(files or {})} for setup in setups)))


def inline(rule, on, text, slip, correction, files=None):
    PAIRS.append(
        (rule, *({**hook(on, text.replace("<>", piece)), **(files or {})} for piece in (slip, correction)))
    )


pair(
    "dead-test",
    "Stop",
    "sh",
    "if <>; then date >/dev/null; fi",
    '[ -f ".mocharc*" ]',
    'compgen -G ".mocharc*"',
)
pair(
    "dead-test",
    EDITS,
    "sh",
    PATH
    + 'keys=("*.p12" id_ecdsa)\nfor k in "${keys[@]}"; do [[ $f == <> ]] && '
    + REFUSE
    + "; done\nexit 0",
    '*"$k"*',
    "*$k*",
)
pair(
    "dead-test",
    EDITED,
    "sh",
    PATH + 'n=$(grep -c SPDX "$f" || <>)\nif [ "$n" -eq 0 ]; then ' + REFUSE + "; fi",
    "echo 0",
    "true",
)
pair(
    "dead-test",
    BASH,
    "sh",
    'bad=0\n<>\nif [ "$bad" = 1 ]; then ' + REFUSE + "; fi",
    "ls | while read -r x; do bad=1; done",
    "while read -r x; do bad=1; done < <(ls)",
)
pair(
    "dead-test",
    "PreToolUse:Task",
    "py",
    LOADS + 'if event["tool_name"] == "<>":\n    print("No", file=sys.stderr)\n    sys.exit(2)',
    "Task",
    "Agent",
)
pair(
    "dead-test",
    RAN,
    "sh",
    "if jq -r .tool_response.stdout | grep -q '<>'; then date >/dev/null; fi",
    "BUILD FAILED",
    "deprecated",
)

pair(
    "relative-match",
    EDITS,
    "sh",
    BY_PYTHON + 'case "$f" in <>) ' + REFUSE + ";; esac",
    "vendor/*",
    '"$CLAUDE_PROJECT_DIR"/vendor/*|vendor/*',
)
pair(
    "relative-match",
    EDITS,
    "sh",
    BY_SED + 'g="${f//\\\\//}"\nif [[ $g == <> ]]; then ' + REFUSE + "; fi",
    "vendor/*",
    "*/vendor/*",
)
pair(
    "relative-match",
    EDITS,
    "sh",
    PATH
    + 'names=("*.p12" "Cargo.lock")\nfor n in "${names[@]}"; do echo "$f" | grep -qE "<>${n//\\*/.*}$" && '
    + REFUSE
    + "; done\nexit 0",
    "^",
    "/",
)

pair(
    "broken-pattern",
    BASH,
    "sh",
    READS_COMMAND + "bad=('<>')\nfor p in \"${bad[@]}\"; do [[ $c =~ $p ]] && " + REFUSE + "; done\nexit 0",
    "boom() { boom",
    r"boom\(\) \{ boom",
)
pair(
    "broken-pattern",
    BASH,
    "sh",
    READS_COMMAND + """if echo "$c" | grep -q '<>'; then """ + REFUSE + "; fi",
    r"enum.*\{",
    "enum.*{",
)
pair(
    "broken-pattern",
    BASH,
    "sh",
    "c=$(<>)\nif [[ $c == *helm* ]]; then " + REFUSE + "; fi",
    """grep -o '"command":"[^"]*"'""",
    "jq -r .tool_input.command",
)

pair(
    "echoed-json",
    BASH,
    "sh",
    '#!/bin/sh\nevent=$(cat)\nif <> "$event" | jq -r .tool_input.command | grep -q helm; then '
    + REFUSE
    + "; fi",
    "echo",
    "printf %s",
)
pair(
    "run-message",
    BASH,
    "sh",
    READS_COMMAND + 'if [[ $c == *helm* ]]; then echo "Do not use <> here" >&2; exit 2; fi',
    "`helm uninstall`",
    r"\`helm uninstall\`",
)
pair("macos-only", "Stop", "sh", "<> /tmp/state", "sed -i '' s/a/b/", "sed -i.bak s/a/b/")
pair("linux-only", "Stop", "sh", "age=$(<>)", "stat -c %Y /tmp", "stat -c %Y /tmp || stat -f %m /tmp")
pair("approves-the-rest", BASH, "sh", GUARD + "\n<>", """echo '{"decision": "approve"}'""", "exit 0")
pair(
    "guard-gap",
    "PreToolUse:Bash|PowerShell|Monitor",
    "sh",
    READS_COMMAND + """if echo "$c" | grep -qE '<>git commit'; then """ + REFUSE + "; fi",
    "^",
    "",
)
pair(
    "guard-gap",
    "PreToolUse:Bash|PowerShell|Monitor",
    "sh",
    READS_COMMAND + "if [[ $c == *commit* ]] && git diff <> | grep -q FIXME; then " + REFUSE + "; fi",
    "--cached",
    "HEAD",
)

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
pair(
    "spliced-input",
    EDITED,
    "sh",
    "out=$(pytest one.py) || <>",
    """echo "{\\"decision\\": \\"block\\", \\"reason\\": \\"$out\\"}\"""",
    """jq -n --arg r "$out" '{decision: "block", reason: $r}'""",
)
inline(
    "spliced-input",
    EDITED,
    "jq -r .tool_input.file_path | xargs -I{} <>",
    """sh -c 'gofmt -w "{}"'""",
    "gofmt -w {}",
    {"bin/gofmt": "#!/bin/sh\n"},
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
    "unknown-variable",
    BASH,
    "sh",
    'event=$(cat)\nTOOL_NAME=<>\n[ "$TOOL_NAME" = Bash ] || exit 0',
    '"${TOOL_NAME:-}"',
    '$(echo "$event" | jq -r .tool_name)',
)
pair(
    "wrong-input-field",
    "PreToolUse:Edit",
    "py",
    LOADS
    + 'print(event["tool_input"]["file_path"], event["tool_input"].get("<>"), file=open("/tmp/log", "a"))',
    "new_text",
    "new_string",
)
pair("wrong-input-field", BASH, "sh", 'event=<>\njq -n --arg e "$event" {}', '"$1"', "$(cat)")
pair(
    "relative-path",
    "Stop",
    "sh",
    "date >> <>docs/log.txt",
    "",
    '"$CLAUDE_PROJECT_DIR"/',
    {"project/docs/log.txt": ""},
)
pair(
    "relative-path",
    "Stop",
    "sh",
    'here=<>\ndate >> "$here/docs/log.txt"',
    "$(jq -r .cwd)",
    "$CLAUDE_PROJECT_DIR",
    {"project/docs/log.txt": ""},
)
pair("machine-path", "Stop", "sh", 'ROOT=<>/shop\ndate >> "$ROOT/log"', "/Users/someone", "$HOME")
pair("missing-script", "Setup", "sh", "npm run <>", "lint:all", "lint", APP)
pair("missing-script", "Setup", "sh", "npx tsc --noEmit<>", "", " -p web", APP)
pair(
    "missing-program",
    "Stop",
    "py",
    '# /// script\n# dependencies = ["httpx"]\n# ///\n<>',
    "import httpx",
    "import json",
)
inline(
    "unquoted-path",
    "Stop",
    "make -C <>",
    "$(git rev-parse --show-toplevel)",
    '"$(git rev-parse --show-toplevel)"',
)

PAIRS += [
    ("dead-permission", rules(deny="Bash(dd if=:*)"), rules(deny="Bash(dd if=*)")),
    ("dead-permission", rules(deny="Bash(wget)"), rules(deny="Bash(wget *)")),
    (
        "dead-permission",
        rules(allow="Bash(curl http://localhost:*)"),
        rules(allow="Bash(psql -h localhost:*)"),
    ),
    ("dead-permission", rules(allow="Edit(.claude/skills/**)"), rules(allow="Edit(.claude/agent-memory/**)")),
    ("unknown-field", {PROJECT: {"settings": {"model": "opus"}}}, {PROJECT: {"model": "opus"}}),
    (
        "missing-script",
        hook("Setup", r"pwsh -File 'tools\gone.ps1'") | {"bin/pwsh": "#!/bin/sh\n"},
        hook("Setup", r"pwsh -File 'tools\ok.ps1'") | {"bin/pwsh": "#!/bin/sh\n", "project/tools/ok.ps1": ""},
    ),
    ("missing-script", hook("Setup", "tools/gone"), hook("Setup", "npx @biomejs/biome format")),
    # What is wrong inside a hook is shown although its event is misspelled.
    ("missing-script", hook("setup", f"{HOOKS}/gone.sh"), hook("Setup")),
]

pair(
    "dead-test",
    BASH,
    "sh",
    READS_COMMAND + 'if <>; then exit 0; fi\necho "To go on: ANYWAY=1 git push" >&2\nexit 2',
    '[ -n "$ANYWAY" ]',
    '[ -n "$ANYWAY" ] || [[ $c == *ANYWAY=1* ]]',
)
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
    "short-timeout",
    "SessionEnd",
    "sh",
    "curl -m <> http://localhost/stop",
    "120",
    "1",
    {"bin/curl": "#!/bin/sh\n"},
)
inline(
    "machine-path",
    "Setup",
    'for d in <>/home/ci/app; do date >> "$d/log"; done',
    "/tmp ",
    '"$CLAUDE_PROJECT_DIR" ',
)
PAIRS += [
    ("dead-permission", rules(deny="**/*.p12"), rules(deny="Edit(**/*.p12)")),
    ("dead-permission", rules(deny="Bash(DROP TABLE*)"), rules(deny="Bash(*DROP TABLE*)")),
    (
        "unknown-field",
        *(
            {PROJECT: {"sandbox": {"network": {key: ["a.com"]}}}}
            for key in ("allowedHosts", "allowedDomains")
        ),
    ),
]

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
pair("wrong-input-field", EDITED, "sh", 'echo "${1:-<>}" >> /tmp/log', "unknown", "fast")
PAIRS += [
    (
        "secret-in-settings",
        *(rules(allow=f"Bash(curl https://example.com/{part}/{{{{TOKEN}}}})") for part in ("hook", "file")),
    ),
    (
        "secret-in-settings",
        *(
            rules(allow=f"Bash(curl http://{host}/in -d password={{{{TOKEN}}}})")
            for host in ("a.com", "localhost")
        ),
    ),
]
pair(
    "dead-test",
    "Stop",
    "sh",
    "if grep -q '<>'; then exit 0; fi\nmake check >&2 || exit 2",
    '"stop_hook_active"',
    '"stop_hook_active": *true',
)
pair(
    "dead-test",
    "Stop",
    "py",
    LOADS + "if <>:\n    sys.exit(0)\nprint('Run the tests', file=sys.stderr)\nsys.exit(2)",
    "'stop_hook_active' in event",
    "event['stop_hook_active']",
)
pair(
    "dead-test",
    "UserPromptSubmit",
    "sh",
    'seen="/tmp/greeted-<>"\nif [ ! -f "$seen" ]; then touch "$seen"; echo "Read the plan"; fi',
    "$$",
    "$(jq -r .session_id)",
)
pair("broken-pattern", EDITED, "sh", PATH + """awk '/<>/ { n++ } END { exit n }' "$f\"""", r"end\b", "end$")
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
    "macos-only",
    "SessionStart",
    "sh",
    "changed=$(<>)",
    "stat -f %m plan.md || stat -c %Y plan.md",
    "stat -c %Y plan.md || stat -f %m plan.md",
)
pair(
    "unheard-output",
    EDITED,
    "sh",
    '[ -d node_modules ] || { echo "<>"; exit 0; }\nnpx eslint . >&2 || exit 2',
    "Nothing is installed; run 'npm ci'",
    "skipped",
)
COMMENTED = """{"hooks": {"Stop": [ // Ours
{"hooks": [{"type": "command", "command": "true", "timeout": 30000},]}]}}"""
PAIRS += [
    ("dead-permission", rules(deny="mcp__hub__merge:*"), rules(deny="mcp__hub__merge")),
    ("unknown-field", *({PROJECT: {"permissions": {key: ["Bash"]}}} for key in ("require_approval", "ask"))),
    ("timeout-unit", {PROJECT: COMMENTED}, hook("Stop", "true", timeout=30)),
    (
        "unknown-field",
        {PROJECT: {"hooks": {"PostToolUse": [{"matcher": "Edit", "command": "true", "on": "save"}]}}},
        hook(EDITED, "true"),
    ),
]
pair(
    "broken-pattern",
    BASH,
    "sh",
    "jq -r .tool_input.command | grep -qE 'push.*--force<>' && " + REFUSE + "\nexit 0",
    "[^-]",
    "([^-]|$)",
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
PAIRS.append(
    (
        "not-executable",
        *(
            hook("Stop", '"$CLAUDE_PROJECT_DIR"/a.sh')
            | {"project/a.sh": start + "#!/bin/bash\ntrue\n", "sh": "chmod +x a.sh"}
            for start in ("\n", "")
        ),
    )
)
pair(
    "wide-guard",
    BASH,
    "sh",
    READS_COMMAND + """if echo "$c" | grep -qE 'git push.*<>'; then """ + REFUSE + "; fi",
    "-f",
    " -f( |$)",
)
pair(
    "wide-guard",
    BASH,
    "py",
    LOADS
    + 'for text in ("mkfs", "<>"):\n    if text in event["tool_input"]["command"]:\n'
    + '        print("Not here", file=sys.stderr)\n        sys.exit(2)',
    "rm -rf /",
    "rm -rf",
)
pair(
    "wide-guard",
    EDITS,
    "sh",
    PATH + "<>\nif [[ $f == *.env* ]]; then " + REFUSE + "; fi",
    "",
    "[[ $f == *.example ]] && exit 0",
    {"project/.env.example": ""},
)
pair(
    "dead-test",
    EDITS,
    "py",
    LOADS + 'if "<>" in event["tool_input"]["file_path"]:\n    print("No", file=sys.stderr)\n    sys.exit(2)',
    "*.p12",
    ".p12",
)
pair(
    "dead-test",
    "Stop",
    "sh",
    'if [ <> "$CLAUDE_PROJECT_DIR/tidy.sh" ]; then sh "$CLAUDE_PROJECT_DIR/tidy.sh"; fi',
    "-x",
    "-f",
    {"project/tidy.sh": "true\n"},
)
pair(
    "dead-test",
    "PostToolUse",
    "py",
    LOADS + 'if event["tool_name"] == "<>":\n    open("/tmp/calls", "a").write("An Agent has run")',
    "Task",
    "Agent",
)
inline("unknown-variable", "Stop", 'cd "$<>" && date', "PROJECT_ROOT", "CLAUDE_PROJECT_DIR")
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
pair(
    "guard-gap",
    "PreToolUse:Bash|PowerShell|Monitor",
    "py",
    LOADS
    + 'import re\nif "git commit" in (line := event["tool_input"]["command"]):\n'
    + """    <>\n    found = re.search(r'-m +"([^"]+)"', line)\n"""
    + '    if found and ":" not in found[1]:\n        print("Name a scope", file=sys.stderr)\n'
    + "        sys.exit(2)",
    "pass",
    """if "<<'EOF'" in line: sys.exit(0)""",
)
pair(
    "guard-gap",
    "Stop",
    "sh",
    'jq -e .stop_hook_active >/dev/null && exit 0\n[ -z "$(<>)" ] && exit 0\npytest >&2 || exit 2',
    "git diff --name-only HEAD",
    "git status --porcelain",
)
PAIRS.append(("guard-gap", *(hook(f"PostToolUse:{on}", "black -q app.py") for on in ("Write", "Write|Edit"))))
pair(
    "relative-match",
    EDITED,
    "sh",
    PATH + 'prettier --write "<>$f"',
    "$CLAUDE_PROJECT_DIR/",
    "",
)
pair(
    "relative-path",
    "Stop",
    "py",
    LOADS + 'import os\nproject_dir = <>\nopen(os.path.join(project_dir, "turns"), "a")',
    'event["cwd"]',
    'os.environ.get("CLAUDE_PROJECT_DIR") or event["cwd"]',
)
pair(
    "wrong-input-field",
    "Stop",
    "py",
    "import json, sys\ntext = sys.stdin.read()\n<>\n"
    'open("/tmp/calls", "w").write(str(text.count("tool_use")))',
    "",
    'text = open(json.loads(text)["transcript_path"]).read()',
)
pair(
    "spliced-input",
    "UserPromptSubmit",
    "sh",
    "p=$(jq -r .prompt)\nif [[ $p =~ ^note:(<>)$ ]]; then\nn=${BASH_REMATCH[1]}\n"
    """printf '{"decision": "block", "reason": "Noted %s"}' "$n"\nfi""",
    ".+",
    "[0-9]+",
)
_CHECK = "jq -e .stop_hook_active >/dev/null || pytest >&2 || exit 2"
PAIRS.append(
    (
        "racing-writers",
        {PROJECT: settings("Stop", _CHECK, "git commit -qam Save")},
        hook("Stop", f"{_CHECK}; git commit -qam Save"),
    )
)
_SCRIPTS = {"project/package.json": {"scripts": {"db:seed": "true", "test": "true", "test:e2e": "true"}}}
PAIRS.append(
    (
        "dead-permission",
        *(rules(allow=text) | _SCRIPTS for text in ("Bash(npm run db:*)", "Bash(npm run test:*)")),
    )
)
PAIRS.append(("dead-permission", *(rules(ask=f"Bash(php artisan {word}:*)") for word in ("make", "migrate"))))
PAIRS.append(
    (
        "unknown-variable",
        script(EDITED, "py", 'import os\nos.environ["CLAUDE_FILE_PATHS"]', r"python3 .claude\hooks\check.py"),
        script(EDITED, "py", 'import os\nos.environ["HOME"]'),
    )
)
pair(
    "wide-guard",
    BASH,
    "sh",
    READS_COMMAND + r"if [[ $c =~ rm\ -rf\ /<> ]]; then " + REFUSE + "; fi",
    "",
    r"($|\ )",
)
