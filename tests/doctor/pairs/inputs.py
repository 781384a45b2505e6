"""Slips in how a hook reads and tests its event."""

from tests.doctor.building import HOOKS, hook, script
from tests.doctor.mistakes import BASH, EDITED, EDITS, READS_COMMAND
from tests.doctor.pairs.building import BY_PYTHON, BY_SED, LOADS, PAIRS, PATH, RAN, REFUSE, inline, pair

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
    "dead-test",
    BASH,
    "sh",
    READS_COMMAND + 'if <>; then exit 0; fi\necho "To go on: ANYWAY=1 git push" >&2\nexit 2',
    '[ -n "$ANYWAY" ]',
    '[ -n "$ANYWAY" ] || [[ $c == *ANYWAY=1* ]]',
)
pair("wrong-input-field", EDITED, "sh", 'echo "${1:-<>}" >> /tmp/log', "unknown", "fast")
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
pair(
    "broken-pattern",
    BASH,
    "sh",
    "jq -r .tool_input.command | grep -qE 'push.*--force<>' && " + REFUSE + "\nexit 0",
    "[^-]",
    "([^-]|$)",
)
pair(
    "wide-guard",
    BASH,
    "sh",
    READS_COMMAND + """if echo "$c" | grep -qE 'git push<>'; then """ + REFUSE + "; fi",
    ".*-f",
    "[^&]* -f( |$)",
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

COMMAND = "c=$(jq -r .tool_input.command)\n"
GREPS = COMMAND + "if echo \"$c\" | grep -qE '<>'; then " + REFUSE + "; fi"
SEARCHES = (
    LOADS
    + """
def reason(command):
    for pattern in [r"<>"]:
        if re.search(pattern, command.lower()):
            return "Not that"
import re
if why := reason(event["tool_input"]["command"]):
    print(why, file=sys.stderr)
    sys.exit(2)
"""
)
pair("broken-pattern", BASH, "sh", GREPS, r"\b--no-verify", r"\s--no-verify\b")
pair("broken-pattern", BASH, "sh", GREPS, r"git add \.\b", r"\b\.tsx\b")
pair("broken-pattern", BASH, "sh", GREPS, r"key=[\047]", "key=[0-9]")
pair("broken-pattern", BASH, "sh", GREPS, r"Bearer [a-z\-_]+", r"Bearer [a-z_\-]+")
pair("broken-pattern", BASH, "sh", GREPS, r"psql[^\n]*prod", r"psql.*prod")
pair("broken-pattern", BASH, "sh", GREPS, r"\n", r"\\n")
pair("broken-pattern", BASH, "py", SEARCHES, r"\b>\s", r"\s>\s")
pair("broken-pattern", BASH, "py", SEARCHES, r":()\{", r":\(\)\{")
pair("broken-pattern", BASH, "py", SEARCHES, r"curl.*|.*sh", r"curl.*\|\s*sh\b")
pair(
    "broken-pattern",
    BASH,
    "sh",
    COMMAND + "[[ $c =~ (npm|yarn)<>publish ]] && " + REFUSE + "\nexit 0",
    r"\s+",
    r"\ +",
)
pair("wide-guard", BASH, "py", SEARCHES, r"rm\s+-rf\s+/", r"rm\s+-rf\s+/$")
pair("wide-guard", BASH, "py", SEARCHES, "shutdown", r"\bshutdown\b")
pair("relative-match", EDITS, "sh", PATH + "[[ $f =~ <>(src|lib)/ ]] && " + REFUSE + "\nexit 0", "^", "/")
pair(
    "relative-match",
    EDITED,
    "sh",
    PATH + 'out=$(npx tsc --noEmit)\nif echo "$out" | grep "<>" >&2; then exit 2; fi',
    "$f",
    "${f#$CLAUDE_PROJECT_DIR/}",
    asyncRewake=True,
)
for slip, correction in (
    ("push.*--force", "push.*(--force| -f)"),
    ("push (--force|-f)", "push.* (--force|-f)"),
    ("pip install", "pip3? install"),
):
    pair("guard-gap", "PreToolUse:Bash|PowerShell|Monitor", "sh", GREPS, slip, correction)
pair(
    "guard-gap",
    "PreToolUse:Bash|PowerShell|Monitor",
    "sh",
    COMMAND + 'case $c in *"<>"* | *git*--force*) ' + REFUSE + ";; esac",
    "git clean",
    "git push",
)
pair(
    "wrong-input-field",
    RAN,
    "sh",
    "jq -c '{a: (.tool_input | keys), b: .<>}' >>/tmp/log",
    "tool_result",
    "tool_response",
)
pair(
    "wrong-input-field",
    "PostToolUseFailure",
    "py",
    LOADS + 'open("/tmp/log", "a").write(event["tool_input"]["command"] + str(event.get("<>")))',
    "tool_response",
    "error",
)
pair(
    "unknown-variable", "SessionEnd", "sh", 'echo "${<>:-none}" >>/tmp/log', "HOOK_SESSION_ID", "HOOK_PROFILE"
)
pair(
    "dead-test",
    "Stop",
    "sh",
    "if find . -name '*.orig' | <>; then date >>/tmp/log; fi",
    "head -1",
    "grep -q .",
)
pair(
    "misused-tool",
    "SessionStart",
    "sh",
    'n=$(grep -c TODO /tmp/notes || <>)\necho "Open: $n"',
    "echo 0",
    "true",
)
pair(
    "dead-test",
    EDITS,
    "sh",
    "t=$(jq -r .<>)\n[[ $t == */subagents/* ]] && exit 0\n" + REFUSE,
    "transcript_path",
    "cwd",
)
pair("stream-by-name", BASH, "sh", "event=$(<>)\n" + 'echo "$event" >>/tmp/log', "cat /dev/stdin", "cat")
pair(
    "stream-by-name",
    BASH,
    "sh",
    "event=$(<>)\n" + 'echo "$event" >>/tmp/log',
    "</dev/stdin",
    "date | cat /dev/stdin",
)
pair(
    "stream-by-name",
    BASH,
    "sh",
    "<>\nexit 0",
    "echo No >/dev/stderr",
    """awk 'BEGIN { print "No" > "/dev/stderr" }'""",
)
pair("stream-by-name", BASH, "js", "JSON.parse(require('fs').readFileSync(<>, 'utf8'));", "'/dev/stdin'", "0")
inline("stream-by-name", BASH, """<>node -e 'require("fs").readFileSync("/dev/stdin")'""", "", "cat | ")
pair(
    "dead-test",
    "SubagentStop",
    "sh",
    "if npm test 2>&1 <>; then date >>/tmp/log; fi",
    "| tail -5",
    ">/dev/null",
)
pair("broken-pattern", BASH, "sh", GREPS.replace("-qE", "-qF"), r"mkfs\.", "mkfs.")
pair("broken-pattern", BASH, "sh", GREPS, r"\> *\.env", r"tee\> *\.env")
pair(
    "early-exit",
    "SessionStart",
    "sh",
    'set -uo pipefail\nif [ "<>" = true ]; then date; fi',
    "$CLAUDE_CODE_REMOTE",
    "${CLAUDE_CODE_REMOTE:-}",
)
pair(
    "wrong-moment",
    "UserPromptSubmit",
    "sh",
    "# Once per session.\nm=/tmp/greeted<>\n[ -f $m ] && exit 0\ntouch $m\necho 'Read the plan'",
    "",
    "-$(jq -r .session_id)",
)
CLEANUP = {"project/.claude/hooks/cleanup.sh": "#!/bin/sh\nrm -f /tmp/plan\n"}
PAIRS.append(("wrong-moment", *(hook(on, f"{HOOKS}/cleanup.sh") | CLEANUP for on in ("Stop", "SessionEnd"))))
SHELLS = "PreToolUse:Bash|PowerShell|Monitor"
ROWS = f"""{LOADS}for line in open(event["transcript_path"]):
    entry = json.loads(line)
    if <>:
        break"""
pair(
    "wrong-input-field",
    "Stop",
    "py",
    ROWS,
    'entry.get("role") == "user"',
    'entry["message"]["role"] == "user"',
)
pair("wrong-input-field", "Stop", "py", ROWS, 'entry["type"] == "tool_use"', 'entry["type"] == "assistant"')
pair("wrong-input-field", "Stop", "py", ROWS, """'"name":"Task"' in line""", """'"name":"Agent"' in line""")
pair(
    "wrong-input-field",
    RAN,
    "js",
    """
    function field(value, path) { for (const name of path.split('.')) value = value[name]; return value; }
    const event = JSON.parse(require('fs').readFileSync(0, 'utf8'));
    if (field(event, '<>.stdout')) process.exit(0);
    """,
    "tool_result",
    "tool_response",
)
pair("unknown-variable", BASH, "sh", '[[ "<>" == *helm* ]] || exit 0', "$CLAUDE_TOOL_ARG_command", "$(cat)")
pair("guard-gap", SHELLS, "sh", GREPS, r"curl.*\| *sh", r"curl.*\| *(ba)?sh")
pair("wide-guard", BASH, "sh", GREPS, r" -n\b", r"commit[^&]* -n\b")
pair(
    "guard-gap",
    "Stop",
    "sh",
    r"git status --porcelain<> | grep -qE '\.py$' || exit 0"
    + "\njq -e .stop_hook_active >/dev/null || pytest >&2 || exit 2",
    "",
    " -uall",
)
pair("guard-gap", "Stop", "sh", r"git status -s<> | grep -qE '\.py$' || exit 0; ruff format", "", " -uall")
pair("dead-test", BASH, "sh", "grep <> helm | grep -q delete && " + REFUSE + "\nexit 0", "-q", "-i")
pair("guard-gap", SHELLS, "sh", GREPS, "git push.*(-f.*main|main.*-f)", "git push.* --?f")
pair("guard-gap", SHELLS, "sh", GREPS, r"cat \.env", r"cat .*\.env")
pair("guard-gap", SHELLS, "sh", GREPS, "terraform apply", "terraform .*apply")
pair("guard-gap", SHELLS, "sh", GREPS, "^[[:space:]]*git[[:space:]]+commit", "git[[:space:]]+commit")
inline(
    "guard-gap",
    SHELLS,
    'jq -r .tool_input.command | { <>; if echo "$c" | grep -q helm; then ' + REFUSE + "; fi; }",
    "read c",
    "c=$(cat)",
)
LEASED = GREPS.replace("Not here", "Use --force-with-lease")
pair("wide-guard", BASH, "sh", LEASED, "push.* --force", "push.* --force( |$)")
pair(
    "dead-test",
    "Notification",
    "py",
    LOADS + 'if event["notification_type"] == "<>":\n    open("/tmp/log", "a")',
    "error",
    "idle_prompt",
)
pair(
    "wrong-input-field",
    BASH,
    "js",
    "const d = JSON.parse(require('fs').readFileSync(0, 'utf8'));\nconst name = <>d.name || 'unknown';",
    "",
    "d.tool_name || ",
)
pair(
    "wrong-input-field",
    EDITED,
    "sh",
    "jq -r '<> // .tool_result.filePath' >>/tmp/log",
    "empty",
    ".tool_input.file_path",
)
pair(
    "wrong-input-field",
    EDITS,
    "sh",
    """event=<>\necho "$event" | python3 -c 'import json, sys; json.load(sys.stdin)'""",
    '"$1"',
    '"$1$(cat)"',
)
pair("wrong-input-field", RAN, "sh", """grep -o '"<>":.*' >>/tmp/log""", "tool_output", "tool_response")
pair("dead-test", BASH, "sh", "grep -i <>helm | grep -q delete && " + REFUSE + "\nexit 0", "-q ", "")
FROM_AN_ARGUMENT = 'import json, sys; print(json.loads(sys.argv[1]).get("<>"))'
AS_AN_ARGUMENT = f"""e=$(cat)\npython3 -c '{FROM_AN_ARGUMENT}' "$e" >>/tmp/log"""
pair("wrong-input-field", RAN, "sh", AS_AN_ARGUMENT, "tool_output", "tool_response")
SETS_A_VARIABLE = 'if [ <> "$CLAUDE_ENV_FILE" ]; then echo "export A=1" >>"$CLAUDE_ENV_FILE"; fi'
pair("dead-test", "SessionStart", "sh", SETS_A_VARIABLE, "-f", "-n")
ON_A_PROMPT = 'if jq -r .prompt | grep -q "^<>"; then echo "Keep the plan"; fi'
pair("dead-test", "UserPromptSubmit", "sh", ON_A_PROMPT, "/compact", "/release")
BY_ITS_NAME = 'import os\nif os.path.basename(event["tool_input"]["file_path"]) in ("<>", ".netrc"):\n'
pair("dead-test", EDITED, "py", LOADS + BY_ITS_NAME + '    open("/tmp/log", "a")', ".aws/config", ".npmrc")
LOGS_IT = "jq -r .tool_response.stdout >>/tmp/log"
pair("dead-test", RAN, "sh", "# Only for <> commands.\n" + LOGS_IT, "failed", "long")

TOO_LATE = '<>echo "$words" >>/tmp/log\nwords=$(date)'
pair("unknown-variable", "Stop", "sh", TOO_LATE, "", "words=none\n")
IN_TWO_STEPS = 'given=$(jq .tool_input)\necho "$given" | jq -r .<> >>/tmp/log'
pair("wrong-input-field", RAN, "sh", IN_TWO_STEPS, "cmd", "command")
FALLS_BACK = PATH + 'if <>[ -f "$CLAUDE_PROJECT_DIR/$f" ]; then date >>/tmp/log; fi'
pair("relative-match", EDITED, "sh", FALLS_BACK, "", '[ ! -f "$f" ] && ')
COUNTS = 'if grep -q <> /tmp/log; then\nn=$(grep -c warn /tmp/log || echo 0)\necho "$n"\nfi'
pair("misused-tool", "SessionStart", "sh", COUNTS, "error", "warn")
ANSWERS = """echo '{"<>": "Keep the plan"}'"""
pair("invalid-answer", "PreCompact", "sh", ANSWERS, "additionalContext", "systemMessage")

pair("misused-tool", "Stop", "sh", "jq '.enabled <>' /tmp/config.json >/dev/null", "// true", "!= false")
pair(
    "unknown-variable", "UserPromptSubmit", "sh", 'echo "$<>" >>/tmp/log', "CLAUDE_USER_PROMPT_SUBMIT", "PWD"
)
pair("wrong-input-field", "PostToolUseFailure", "sh", "jq -r .<> >>/tmp/log", "tool_result", "error")
AFTER_A_CAPTURE = 'out=$(<>)\nif [ STATUS -ne 0 ]; then echo "$out"; fi'
for status, slip in (
    ("${PIPESTATUS[0]}", "ruff check a.py | head"),
    ("$?", "cd /srv && ruff check a.py | head"),
):
    pair(
        "guard-cannot-block", EDITED, "sh", AFTER_A_CAPTURE.replace("STATUS", status), slip, "ruff check a.py"
    )
TAKES_A_LINE = """set -euo pipefail
<>line=$(grep TODO /tmp/notes | head -1)
[ -z "$line" ] && exit 0
echo "$line" >>/tmp/log"""
pair("early-exit", "Stop", "sh", TAKES_A_LINE, "", "grep -q TODO /tmp/notes || exit 0\n")
FEEDS = 'import subprocess\nsubprocess.run(<>, shell=True, input="a", text=True)'
pair("bashism", "Stop", "py", FEEDS, '"cat <<< b"', '"cat"')

pair("unknown-variable", "Stop", "sh", '<>date >>"$PROJECT_DIR/log"', "", "PROJECT_DIR=/tmp\n")
BY_A_WRONG_WAY = "f=$(jq -r .input.file_path)\n[[ $f == tools/* ]] && date >>/tmp/log\nexit 0"
PAIRS.append(("relative-match", script(EDITED, "sh", BY_A_WRONG_WAY), hook("Stop")))
FINDS_PYTHON = f"$(command -v python3 || command -v python) {HOOKS}/check.py"
pair(
    "wrong-input-field", EDITED, "py", LOADS + 'event["<>"]', "toolInput", "tool_input", command=FINDS_PYTHON
)
inline("echoed-json", EDITED, """<> -c 'e=$(cat); echo "$e" | jq .tool_input >/dev/null'""", "sh", "bash")
