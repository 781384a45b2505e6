"""Slips in what a guard stops, and in what a script expects of its project."""

from tests.doctor.building import LOCAL, PROJECT, hook, rules, script, settings
from tests.doctor.mistakes import BASH, EDITED, EDITS
from tests.doctor.pairs.building import APP, LOADS, PAIRS, PATH, REFUSE, inline, pair
from tests.doctor.pairs.inputs import COMMAND, GREPS, SHELLS

WORKTREES = {"project/.gitignore": ".claude/worktrees/\n"}

pair("guard-gap", SHELLS, "sh", GREPS, "npm install", "npm (install|i) ")
pair("guard-gap", SHELLS, "sh", GREPS, "^gh pr", "gh pr")
pair("guard-gap", SHELLS, "sh", GREPS, r"git add .*\.env[^.]", r"git add .*\.env([^.]|$)")
pair("rare-spelling", SHELLS, "sh", GREPS, "git commit", "git .*commit")
pair("guard-gap", SHELLS, "sh", GREPS, "git push.*main", "git push")
pair(
    "guard-gap",
    SHELLS,
    "sh",
    COMMAND
    + '[[ $c == *commit* ]] || exit 0\n<>\n[ "$(git branch --show-current)" = main ] && '
    + REFUSE
    + "\nexit 0",
    "",
    r'[[ $c =~ cd[[:space:]]([a-z]+) ]] && cd "${BASH_REMATCH[1]}"',
    WORKTREES,
)
pair("wide-guard", BASH, "sh", GREPS, "git merge", "git merge( |$)")
pair("wide-guard", BASH, "sh", GREPS, "npm install", r"\bnpm install")
pair("wide-guard", BASH, "sh", GREPS.replace("Not here", "Use uv pip install"), "pip install", "^pip install")
pair("wide-guard", "PreToolUse:Read", "sh", PATH + "[[ $f == *<>out/* ]] && " + REFUSE + "\nexit 0", "", "/")
pair(
    "wide-guard",
    "UserPromptSubmit",
    "sh",
    "jq -r .prompt | grep -qE '<>' && echo Design\nexit 0",
    "css|ui",
    r"\bui\b",
)
PAIRS.append(("wide-guard", rules(deny="Bash(rm -rf /*)"), rules(deny="Bash(rm -rf /)")))
PAIRS.append(
    ("bypassable-deny", rules(deny="Bash(* --force)"), rules(deny="Bash(* --force) , Bash(* --force *)"))
)
PAIRS.append(("dead-permission", rules(deny="Bash(aws iam delete:*)"), rules(deny="Bash(aws iam delete-*)")))
PAIRS.append(("dead-permission", rules(deny="Bash(drop table *)"), rules(deny="Bash(truncate *)")))
PAIRS.append(("unknown-field", {PROJECT: {"thinking": True}}, {PROJECT: {"alwaysThinkingEnabled": True}}))
pair("wide-guard", BASH, "sh", GREPS.replace("-qE", "-qiE"), "branch -D", "branch --delete --force")
PAIRS.append(("dead-permission", rules(allow="Edit(/workspace/**)"), rules(allow="Edit(//workspace/**)")))
PAIRS.append(
    (
        "dead-permission",
        *({**rules(deny=f"Read({s}home/me/.ssh/**)"), "project/home/a": ""} for s in ("/", "//")),
    )
)
PAIRS.append(
    ("unknown-field", *({PROJECT: {"permissions": each}} for each in ({"tools": {"Edit": "allow"}}, {})))
)
PAIRS.append(("dead-permission", rules(deny="Bash(rm -rf:/*)"), rules(deny="Bash(rm -rf /)")))
PAIRS.append(("dead-permission", rules(ask="Read(*/.env)"), rules(ask="Read(**/.env)")))
pair("wide-guard", BASH, "sh", GREPS.replace("-qE", "-qiE"), "TRUNCATE", "TRUNCATE TABLE")
pair(
    "guard-cannot-block",
    "SessionStart",
    "sh",
    '[ -f /tmp/a ] || { echo "Wrong folder"<>; exit 2; }',
    "",
    " >&2",
)
pair(
    "unheard-output",
    "SubagentStart",
    "sh",
    'date >> /tmp/log; echo "The plan is $(cat /tmp/plan)"<>',
    "",
    " >>/tmp/log",
)
pair(
    "spliced-input",
    "SessionStart",
    "sh",
    """last=$(git log -1 --format=<>)\nprintf '{"systemMessage": "At %s"}' "$last\"""",
    "%s",
    "%h",
)
PAIRS.append(("dead-permission", rules(deny=r"Read(.*\.pem$)"), rules(deny="Read(**/*.pem)")))
DOMAINS = {"allowedDomains": ["example.com"]}
PAIRS.append(("unknown-field", *({PROJECT: {"sandbox": each}} for each in (DOMAINS, {"network": DOMAINS}))))
inline(
    "unknown-variable",
    "Stop",
    "pwsh -Command <>",
    '"$p = 1; $p"',
    "'$p = 1; $p'",
    {"bin/pwsh": "#!/bin/sh\n"},
)
pair("dead-test", "SessionStart", "sh", "make build 2>&1<> && echo Built || echo Failed", " | tail -5", "")
pair(
    "guard-cannot-block",
    BASH,
    "sh",
    COMMAND + """[[ $c == *helm* ]] && echo '{"decision": "block", "reason": "It fits helm<>"}'\nexit 0""",
    r"\s",
    "",
)
pair(
    "relative-match",
    EDITED,
    "sh",
    PATH + "if [ -d /app ]; then r=<>; else r=$f; fi\nif [[ $r == src/* ]]; then date >/dev/null; fi",
    "$f",
    "${f#/app/}",
)
LIBRARY = {
    "project/lib/a.sh": 'go() { "$(dirname "${BASH_SOURCE[0]}")"/$1; }\n',
    "project/lib/b.sh": "#!/bin/sh\n",
}
pair("missing-script", "Stop", "sh", '. "$CLAUDE_PROJECT_DIR"/lib/a.sh\ngo <>', "c.sh", "b.sh", LIBRARY)
PAIRS.append(
    ("bypassable-deny", rules(deny="Bash(* --hard *)"), rules(deny="Bash(* --hard) , Bash(* --hard *)"))
)
pair("guard-gap", SHELLS, "sh", "command -v jq >/dev/null || " + REFUSE + "\n" + GREPS, "^gh pr", "gh pr")
pair(
    "guard-gap",
    "PreToolUse:Edit|Write|NotebookEdit",
    "sh",
    "f=$(jq -r '.tool_input.file_path<>')\n[[ $f == */data/* ]] && " + REFUSE + "\nexit 0",
    "",
    " // .tool_input.notebook_path",
)
pair("linux-only", "Stop", "sh", "age=$(( 1 + $(<>) ))", "stat -c %Y /tmp", "date +%s")
pair("dead-test", "SessionStart", "sh", "make build 2>&1<> || { echo Failed; }", " | head -9", "")
GRANT = '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'
pair(
    "approves-the-rest",
    "PermissionRequest",
    "sh",
    COMMAND + f"case $c in ls<>) echo '{GRANT}';; esac",
    "*",
    "",
)
ALLOW = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'
pair("approves-the-rest", BASH, "sh", COMMAND + f"case $c in ls<>) echo '{ALLOW}';; esac", "*", "")

pair("broken-pattern", BASH, "sh", GREPS, r"checkout\s+--\b", r"checkout\s+--\s")
pair("broken-pattern", BASH, "sh", GREPS, "rm -rf /*", r"rm -rf /\*")
pair("broken-pattern", BASH, "sh", GREPS, r"helm\|kubectl", "helm|kubectl")
pair("broken-pattern", BASH, "sh", GREPS, r"\[[^\]]*\]", r"\[[^]]*\]")
pair("dead-test", BASH, "sh", "<>grep -q projects && exit 0\n" + REFUSE, "", "jq -r .tool_input.command | ")
pair(
    "dead-test",
    "Notification",
    "py",
    LOADS + 'if event["<>"] == "idle_prompt":\n    open("/tmp/log", "a")',
    "hook_event_name",
    "notification_type",
)
pair(
    "dead-test",
    EDITED,
    "py",
    LOADS + 'import os\nopen(f"/tmp/edits-{<>}", "a")',
    "os.getppid()",
    "event['session_id']",
)
pair(
    "syntax-error",
    BASH,
    "sh",
    COMMAND + "if [[ $c =~ <> ]]; then " + REFUSE + "; fi",
    "a;b",
    "(^|[ ;|&])helm",
)
pair(
    "relative-match",
    EDITS,
    "sh",
    PATH + 'f="${f#./}"\n[[ $f == <>.npmrc ]] && ' + REFUSE + "\nexit 0",
    "",
    "*/",
)
pair("no-terminal", "Stop", "sh", "where=$(<>)", "tty", "hostname")
inline("bashism", "SessionStart", "printf '<> Ready'", r"\xe2\x9c\x93", "✓")
inline("unheard-output", "PostCompact", 'cat "$CLAUDE_PROJECT_DIR"/notes.txt<>', "", " >/dev/null")
inline(
    "wrong-moment", "Notification", "echo '<>' >>/tmp/log", "Claude needs your approval", "Claude is waiting"
)
PAIRS.append(
    (
        "wrong-moment",
        *(
            {**hook(on, 'sh "$CLAUDE_PROJECT_DIR"/session-start.sh'), "project/session-start.sh": "date\n"}
            for on in ("UserPromptSubmit", "SessionStart")
        ),
    )
)
pair(
    "invalid-answer",
    BASH,
    "py",
    LOADS
    + 'print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", '
    + '"updatedInput": {<>"command": "ls"}}}))',
    "",
    '**event["tool_input"], ',
)
pair(
    "wrong-input-field",
    "Stop",
    "py",
    LOADS
    + 'for line in open(event["transcript_path"]):\n    row = json.loads(line)\n    row<>.get("content")',
    "",
    '["message"]',
)
pair(
    "misused-tool", EDITS, "py", LOADS + 'event["tool_input"]["file_path"].<>("./")', "lstrip", "removeprefix"
)
pair("misused-tool", "SessionStart", "sh", 'echo "<>MODE=test" >> "$CLAUDE_ENV_FILE"', "", "export ")
pair(
    "misused-tool", BASH, "sh", "semgrep scan <>>&2 || exit 2", "", "--error ", {"bin/semgrep": "#!/bin/sh\n"}
)
pair(
    "misused-tool",
    "SessionStart",
    "py",
    'import subprocess\ndone = subprocess.run(["git", "status", "--porcelain"], capture_output=True)\n'
    "print([line[3:] for line in done.stdout<>.splitlines()])",
    ".strip()",
    "",
)
pair(
    "relative-path",
    "UserPromptSubmit",
    "py",
    LOADS + 'import os\ncwd = <>\nos.listdir(os.path.join(cwd, "web", __file__))',
    'event["cwd"]',
    'os.environ["CLAUDE_PROJECT_DIR"]',
    APP,
)
REFERRING = {
    "project/tsconfig.json": {"files": [], "references": [{"path": "app"}]},
    "bin/tsc": "#!/bin/sh\n",
}
inline("misused-tool", "Setup", "tsc <>", "--noEmit", "-b", REFERRING)
inline("misused-tool", EDITED, "<>prettier --write", "", "jq -r .tool_input.file_path | xargs -0 ")
pair(
    "misused-tool",
    "SessionStart",
    "sh",
    "jq -n --arg t <> '{systemMessage: $t}'",
    r'"Open:\n- a"',
    r"$'Open:\n- a'",
)
pair("relative-path", EDITED, "sh", PATH + '<>/vendor/bin/pint "$f" || true', ".", '"$CLAUDE_PROJECT_DIR"')
pair("unheard-output", "SessionStart", "sh", "printf '<>Welcome back'", r"\033[1m", "")
pair(
    "unknown-variable",
    EDITS,
    "sh",
    'role=<>\n[ "$role" = qa ] && ' + REFUSE + "\nexit 0",
    "${CLAUDE_AGENT_TYPE:-}",
    "$(jq -r .agent_type)",
)
pair(
    "dead-test",
    "PostToolUse",
    "py",
    LOADS + 'if event["tool_name"] == "<>":\n    open("/tmp/log", "a")',
    "SlashCommand",
    "Skill",
)
pair(
    "guard-cannot-block",
    BASH,
    "js",
    "const say = (data) => console.log(<>);\n"
    'if (require("fs").readFileSync(0).includes("helm")) say({ decision: "block", reason: "Not here" });',
    "data",
    'typeof data === "object" ? JSON.stringify(data) : data',
)
FORMATS, LINTS = "ruff format app.py", "ruff check app.py >&2 || exit 2"
PAIRS.append(
    (
        "racing-writers",
        {PROJECT: settings("PostToolUse", FORMATS, LINTS, matcher="Edit|Write")},
        {PROJECT: settings("PostToolUse", f"{FORMATS} && {LINTS}", matcher="Edit|Write")},
    )
)

IN_THE_PROJECT = 'cd "$CLAUDE_PROJECT_DIR"\n'
pair(
    "wrong-layout",
    "Stop",
    "sh",
    IN_THE_PROJECT + "if [ -f <>/tsconfig.json ]; then :; fi",
    "frontend",
    "web",
    APP,
)
pair("wrong-layout", "Stop", "sh", IN_THE_PROJECT + "if [ -f <>tsconfig.json ]; then :; fi", "", "web/", APP)
pair(
    "wrong-layout", "Stop", "sh", IN_THE_PROJECT + "date > <>/last-stop", ".git", "$(git rev-parse --git-dir)"
)
pair(
    "wrong-layout",
    "Stop",
    "sh",
    IN_THE_PROJECT + "<>date >> .claude/logs/stops",
    "",
    "mkdir -p .claude/logs; ",
)
pair("wrong-layout", EDITED, "sh", PATH + "case $f in */.claude/<>) exit;; esac", "*", "*.json", WORKTREES)
PAIRS.append(
    (
        "wrong-layout",
        *(
            {**script("Stop", "js", f'require("fs").existsSync("{folder}/package.json")'), **APP}
            for folder in ("src/site", "web")
        ),
    )
)

pair("guard-gap", SHELLS, "sh", GREPS, r"^helm\s+(uninstall|rollback)\b", r"helm\s+(uninstall|rollback)\b")
EXEMPTS = COMMAND + '<>[[ $c == *"helm uninstall"* ]] && ' + REFUSE + "\nexit 0"
pair("guard-gap", SHELLS, "sh", EXEMPTS, "[[ $c =~ ^git ]] && exit 0\n", "")
pair("guard-gap", SHELLS, "sh", GREPS, "rm -r -f|rm -f -r", "rm -r ?-?f")
pair("guard-gap", SHELLS, "sh", GREPS, "docker.compose down -v", "docker.compose down.* --?v")
pair("guard-gap", SHELLS, "sh", GREPS, r"\.env( |$)", r"\.env\b")
pair("guard-gap", SHELLS, "sh", GREPS, "sk-[A-Za-z0-9]{32}", "sk-[A-Za-z0-9_-]{32}")
pair("wide-guard", BASH, "sh", GREPS, r"curl.*\| *(sh$|python)", r"curl.*\| *(sh|python3?)$")
WITH_ALL = COMMAND + 'echo "$c" | grep -qE -- "<>" && exit 0\ngit diff --cached --quiet HEAD; git diff HEAD'
pair("guard-gap", SHELLS, "sh", WITH_ALL, " (-a|--all) ", " (-[a-z]*a[a-z]*|--all) ")
ON_MAIN = "[[ $c == *commit* && $(git branch --show-current) == main ]] || exit 0\n"
ADVISES = COMMAND + "<>" + ON_MAIN + REFUSE.replace("Not here", "Run git switch -c NAME")
pair("wide-guard", BASH, "sh", ADVISES, "", '[[ $c == *"git switch -c"* ]] && exit 0\n')

# The other ways in which a guard gets at the command.
TESTS_IT = '\necho "$c" | grep -qE "<>" && ' + REFUSE + "\nexit 0"
for reads in (
    r"""c=$(sed -n 's/.*"command":"\(.*\)".*/\1/p')""",
    "if command -v jq >/dev/null; then c=$(jq -r .tool_input.command); else c=$(cat | tr -d x); fi",
    """get() { echo "$1" | jq -r ".$2"; }\ne=$(cat)\nc=$(get "$e" tool_input.command)""",
):
    pair("guard-gap", SHELLS, "sh", reads + TESTS_IT, "^gh pr", "gh pr")
BY_BUN = 'const c = (await Bun.stdin.json()).tool_input.command;\nif (c.includes("commit")) Bun.spawnSync('
pair("guard-gap", SHELLS, "js", BY_BUN + '{ cmd: ["git", "diff", "<>"] });', "--cached", "HEAD")
EXITS_2 = "if grep -q helm; then echo No >&2; exit 2; fi"
ON_REQUEST = hook("PermissionRequest:Bash", EXITS_2)
PAIRS.append(("guard-cannot-block", ON_REQUEST, {**ON_REQUEST, **hook("PreToolUse:Bash", EXITS_2, LOCAL)}))

pair("guard-gap", SHELLS, "sh", GREPS, "pytest ", "pytest( |$)")
pair("guard-gap", SHELLS, "sh", GREPS, r"(^|/)\.env", r"\.env")
pair("wide-guard", BASH, "sh", GREPS, "pnpm install [^-]", "pnpm install [a-z@]")
OR_ON_MAIN = "[[ $c == *push* ]] || exit 0\n[[ $(git branch --show-current) == main || $c =~ <> ]] && "
pair("wide-guard", BASH, "sh", COMMAND + OR_ON_MAIN + REFUSE + "\nexit 0", "push.*main", "origin\\ main$")
OFFERS = COMMAND + "<>[[ $c == *helm* ]] && " + REFUSE.replace("Not here", "Set SKIP_GUARD=1") + "\nexit 0"
pair("dead-test", BASH, "sh", OFFERS, "", '[ -n "$SKIP_GUARD" ] && exit 0\n')
WANTS_A_FILE = COMMAND + "[[ $c == *commit* ]] && ! git diff <> | grep -q NEWS && "
WANTS_A_FILE += REFUSE.replace("Not here", "Run git add NEWS") + "\nexit 0"
pair("guard-gap", SHELLS, "sh", WANTS_A_FILE, "--cached", "HEAD")

pair("guard-gap", SHELLS, "sh", GREPS, r"rm -rf (/|~|\. )", r"rm -rf (/|~|\.( |$))")
CUTS = COMMAND + '<>[[ $c == *"helm uninstall"* ]] && ' + REFUSE + "\nexit 0"
pair("guard-gap", SHELLS, "sh", CUTS, """c=$(echo "$c" | sed 's/ &&.*//')\n""", "")
AFTER_COMMITS = COMMAND + '[[ $c == <>"git commit"* ]] && date >>/tmp/commits\nexit 0'
pair("guard-gap", "PostToolUse:Bash", "sh", AFTER_COMMITS, "", "*")
SAYS_BLOCK = COMMAND + 'if [[ $c == *helm* ]]; then echo "BLOCK: ask first" >&2; exit <>; fi'
pair("guard-cannot-block", BASH, "sh", SAYS_BLOCK, "0", "2")

pair("rare-spelling", SHELLS, "sh", GREPS, "git reset --hard", "git( -C [^ ]+)? reset --hard")
pair("wide-guard", BASH, "sh", GREPS, ">>?", ">>? *[^&/ ]")
PAIRS.append(("wide-guard", rules(deny="Bash(aws *put*)"), rules(deny="Bash(aws * put-*)")))
BELOW = {"project/server/.env.example": ""}
pair("wide-guard", SHELLS, "sh", GREPS, r"cat \.env", r"cat \.env($| |;)", BELOW)
PAIRS.append(("bypassable-deny", rules(deny="Bash(git push *-f *)"), rules(deny="Bash(git push *-f*)")))
PROTECTS = PATH + "[[ $f == *.lock ]] && " + REFUSE.replace("Not here", "It is protected") + "\nexit 0"
OTHER_GUARD = hook("PreToolUse:Edit|Write", EXITS_2, LOCAL)
BOTH_WAYS = (script(f"PreToolUse:{tools}", "sh", PROTECTS) for tools in ("Edit", "Edit|Write"))
PAIRS.append(("guard-gap", *({**guard, **OTHER_GUARD} for guard in BOTH_WAYS)))
pair(
    "guard-cannot-block", BASH, "sh", """grep -q helm && echo '{"decision": "<>"}'; exit 0""", "ask", "block"
)

pair("guard-gap", SHELLS, "sh", GREPS, r"curl \| sh", r"curl .*\| (ba)?sh")
pair("rare-spelling", SHELLS, "sh", GREPS, "gh pr review --approve", "gh pr review.* --approve")
pair("guard-gap", SHELLS, "sh", GREPS, "git commit.* -n ", "git commit.* -n( |$)")
pair("wide-guard", BASH, "sh", GREPS, "python -m pytest", "(^|&& )python -m pytest")
IN_WORDS = ADVISES.replace("Run git switch -c NAME", "Create a feature branch")
pair("wide-guard", BASH, "sh", IN_WORDS, "", '[[ $c == *"git switch -c"* ]] && exit 0\n')
