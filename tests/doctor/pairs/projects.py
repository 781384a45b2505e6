"""Slips that show only beside the project's own files, or on the machines that it is used on."""

from tests.doctor.building import LOCAL, hook, rules, script
from tests.doctor.mistakes import BASH, EDITED
from tests.doctor.pairs.building import PAIRS, PATH, inline, pair
from tests.doctor.pairs.inputs import GREPS, SHELLS

for tasks in (
    {"project/Makefile": "deploy:\n\thelm upgrade app\nreset:\n\t@echo 'Run helm rollback'\n"},
    {"project/package.json": {"scripts": {"deploy": "helm upgrade app", "lint": "helm rollback"}}},
):
    pair("guard-gap", SHELLS, "sh", GREPS, "helm upgrade", "helm rollback", tasks)

PLAN = {"project/plan.md": "# Plan\n\n## Stage 1\n"}
pair(
    "wrong-layout",
    "SessionStart",
    "sh",
    'grep "^## <>" "$CLAUDE_PROJECT_DIR"/plan.md',
    "Phase",
    "Stage",
    PLAN,
)
LOGS = 'require("fs").appendFileSync(require("path").join(<>, ".claude", "log"), __filename);'
pair("relative-path", "Stop", "js", LOGS, "process.cwd()", "process.env.CLAUDE_PROJECT_DIR")
FROM_THE_ROOT = (
    """bash -c 'r=$(git rev-parse --show-toplevel 2>/dev/null || pwd); "$r"/.claude/hooks/check.sh'"""
)
pair("silent-block", BASH, "sh", "echo No <>; exit 2", "", ">&2", command=FROM_THE_ROOT)
CHECKS_TYPES = """
const run = require("child_process").spawnSync("npm", ["run", "typecheck"], { stdio: <> });
if (run.status !== 0) { console.error("Fix the types"); process.exit(2); }
"""
pair("silent-block", EDITED, "js", CHECKS_TYPES, '"inherit"', "[0, 2, 2]")

WINDOWS = {"project/build.ps1": ""}
IN_A_FOLDER = PATH + "<>case $f in */src/*) date >>/tmp/log;; esac"
pair("unix-only", EDITED, "sh", IN_A_FOLDER, "", "f=${f//\\\\//}\n", WINDOWS)
STARTS_NPX = 'require("child_process").spawnSync("npx", ["prettier", "--write", "."]<>);'
pair("unix-only", "Stop", "js", STARTS_NPX, "", ", { shell: true }", WINDOWS)
BY_A_SLASH = script(EDITED, "sh", IN_A_FOLDER.replace("<>", ""))
PAIRS.append(("unix-only", *({**BY_A_SLASH, f"project/{name}.bat": ""} for name in ("build", "gradlew"))))
pair("linux-only", "Stop", "sh", "<>\ndeclare -A seen", "uname", "((BASH_VERSINFO > 3)) || exit 0")

for dead, working in (
    ("WebFetch(domain:readthedocs.io)", "WebFetch(domain:*.readthedocs.io)"),
    ("Read(**/.cargo/**)", "Read(~/.cargo/**)"),
    ("SlashCommand(/build)", "Skill(build)"),
):
    PAIRS.append(("dead-permission", rules(allow=dead), rules(allow=working)))
PAIRS.append(("bypassable-deny", rules(deny="Bash(git commit --amend)"), rules(deny="Bash(uv publish *)")))
UNPARSED = {LOCAL: '{"permissions": {"deny": ["Bash(git push --force *)",]}}'}
PAIRS.append(("bypassable-deny", UNPARSED, hook("Stop")))
VENV = {"project/.venv/bin/python": "#!/bin/sh\n"}
TWINS = "Write(<>notes/**) , Edit(<>notes/**)"
PAIRS.append(("dead-permission", *(rules(deny=TWINS.replace("<>", start)) for start in ("/etc/", "//etc/"))))
inline("relative-path", "Stop", "<>.venv/bin/python -c pass", "", '"$CLAUDE_PROJECT_DIR"/', VENV)

LINTS = {"project/package.json": {"scripts": {"lint": "eslint .", "type-check": "tsc"}}}
AT_THE_ROOT = 'cd "$CLAUDE_PROJECT_DIR"\n'
pair("misused-tool", "Stop", "sh", AT_THE_ROOT + "npm run <>", "lint:fix", "lint", LINTS)
pair("misused-tool", "Stop", "sh", AT_THE_ROOT + "npm run format <>", "", "--workspace web", LINTS)
pair("misused-tool", "Stop", "sh", AT_THE_ROOT + "npm run <> --if-present", "typecheck", "format", LINTS)
WEB = {"project/web/index.ts": "", "project/.gitignore": "cache/\n"}
for right in ("web", "cache"):
    pair("wrong-layout", "Stop", "sh", 'cd "$CLAUDE_PROJECT_DIR"/<> && npx tsc', "frontend", right, WEB)
ON_A_BRANCH = '<>[ "$(git branch --show-current)" = main ] && { echo "Not on main" >&2; exit 2; }\nexit 0'
WORKTREES = {"project/CLAUDE.md": "Work in a worktree.\n"}
pair("wrong-layout", BASH, "sh", ON_A_BRANCH, AT_THE_ROOT, "", WORKTREES)
RELATIVE = script("Stop", "sh", "date", ".claude/hooks/check.sh")
STAYS = ({LOCAL: {"env": {"CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": value}}} for value in "01")
PAIRS.append(("relative-path", *({**RELATIVE, **env} for env in STAYS)))
PAIRS.append(("unread-settings", *({"project/.claudeignore": text} for text in ("keys/\n", "# None yet\n"))))
PAIRS.append(("dead-permission", rules(allow="MCP(github)"), rules(allow="mcp__github")))

pair("relative-path", "Stop", "sh", "date >><>turns.log", "", '"$CLAUDE_PROJECT_DIR"/')
pair(
    "relative-path", "Stop", "sh", 'repo_root=<>\nls "$repo_root" >/dev/null', "$(pwd)", "$CLAUDE_PROJECT_DIR"
)
OWN_FOLDER = 'dir=$(jq -r .cwd)\n<>\n  dir=/Users/me/app\nfi\nls "$dir" >/dev/null'
pair("machine-path", "Stop", "sh", OWN_FOLDER, "if true; then", 'if [ -z "$dir" ]; then')
AUDITS = "jq -c .tool_input >>/tmp/audit-log"
ON_FAILURES = hook("PostToolUseFailure", AUDITS, LOCAL)
PAIRS.append(("wrong-moment", hook("PostToolUse", AUDITS), {**hook("PostToolUse", AUDITS), **ON_FAILURES}))
SOURCES = ("startup|compact", "startup|compact|clear")
PAIRS.append(("wrong-moment", *(hook(f"SessionStart:{names}", "echo Use uv") for names in SOURCES)))

IN_WEB = 'require("child_process").execSync("ls", { cwd: <> });'
pair("relative-path", "Stop", "js", IN_WEB, '"web"', "`${process.env.CLAUDE_PROJECT_DIR}/web`", WEB)
STRIPS = 'def name(path):\n    """Not by lstrip("./")."""\n    # path.lstrip("./")\n    return path.<>("./")'
pair("misused-tool", "Stop", "py", STRIPS, "lstrip", "removeprefix")
COPIES = (
    hook("Stop", f"${{CLAUDE_PLUGIN_ROOT}}/hooks/{name}.sh", "project/.claude/hooks.json")
    for name in ("a", "check")
)
PAIRS.append(("unread-hooks", *({**script("Stop", "sh", "date >/dev/null"), **copy} for copy in COPIES)))
PAIRS.append(("dead-matcher", hook("PostToolUse:Edit(*.py)|Write(*.py)"), hook(EDITED)))
