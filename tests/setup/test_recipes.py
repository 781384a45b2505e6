import pytest

from hookctl.claude.site import find_site
from hookctl.setup.offers import look_at

PATH = "jq -r '.tool_input.file_path'"
ONE_LINER = "import json,sys; print(json.load(sys.stdin)['tool_input']['file_path'])"
COMMAND = "jq -r .tool_input.command"


def recognised(box, event, matcher, command, file="project/.claude/settings.json"):
    handler = {"type": "command", **(command if isinstance(command, dict) else {"command": command})}
    box.write({file: {"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}})
    return [
        (" ".join(template.name for template in recipe.templates), bool(recipe.target))
        for recipe in look_at(find_site(box.project, box.env)).recipes
    ]


@pytest.mark.parametrize(
    ("command", "names"),
    [
        (f"{PATH} | xargs npx prettier --write", "prettier"),
        (f"{PATH} | xargs -I{{}} bunx prettier@3.5.3 -w {{}} 2>/dev/null || true", "prettier"),
        (
            f'{PATH} | {{ read f; if echo "$f" | grep -q "\\.ts$"; then npx prettier --write "$f"; fi; }}',
            "prettier",
        ),
        (f'f=$({PATH}); "$CLAUDE_PROJECT_DIR"/node_modules/.bin/prettier --write "$f"', "prettier"),
        (f"{PATH} | xargs -I{{}} sh -c 'ruff check --fix {{}} && ruff format {{}}'", "ruff-format"),
        (f"{PATH} | xargs uv run ruff format", "ruff-format"),
        (f"{PATH} | xargs python3 -m black -q", "black"),
        (f"{PATH} | xargs gofmt -s -w", "gofmt"),
        ("cargo fmt", "rustfmt"),
        ("pnpm biome check --write $CLAUDE_FILE_PATHS", "biome"),
        (f"{PATH} | xargs npx eslint", "eslint"),
        (f'f=$({PATH}); case "$f" in *.py) black "$f";; *.go) gofmt -w "$f";; esac', "black gofmt"),
        (
            f'python3 -c "{ONE_LINER}" | xargs black',
            "black",
        ),
        ({"command": "ruff", "args": ["format", "."]}, "ruff-format"),
    ],
)
def test_a_pasted_formatter_can_be_replaced(box, command, names):
    assert recognised(box, "PostToolUse", "Edit|MultiEdit|Write", command) == [(names, True)]


@pytest.mark.parametrize(
    ("command", "names"),
    [
        (f"{PATH} | xargs npx prettier --write && git add -A", "prettier"),
        (f'f=$({PATH}); black "$f"; isort "$f"', "black ruff-format"),
        (f"{PATH} | xargs goimports -w", "gofmt"),
        (f"{PATH} | xargs npx eslint --fix", "biome prettier eslint"),
        (f'f=$({PATH}); black "$f"; echo "$f" >> log', "black"),
        ("make fmt", "biome black gofmt prettier ruff-format rustfmt"),
        ("npm run format", "biome black gofmt prettier ruff-format rustfmt"),
    ],
)
def test_one_that_does_more_is_seen_but_stays(box, command, names):
    assert recognised(box, "PostToolUse", "Write", command) == [(names, False)]


@pytest.mark.parametrize(
    ("event", "matcher", "command"),
    [
        ("PostToolUse", "Write", "echo 'run prettier --write later'"),
        ("PostToolUse", "Write", f"{PATH} | xargs prettier --check"),
        ("PostToolUse", "Write", f"{PATH} | xargs ruff check"),
        ("PostToolUse", "Write", "blackbox"),
        ("PostToolUse", "Write", "prettier --write 'unclosed"),
        ("PostToolUse", "Bash", "prettier --write ."),
        ("PreToolUse", "Bash", f"{COMMAND} | grep -q 'npm publish' && exit 2"),
        ("PreToolUse", "Bash", f"{COMMAND} | grep -qE 'terraform|confirm' && exit 2"),
    ],
)
def test_other_hooks_are_no_recipes(box, event, matcher, command):
    assert recognised(box, event, matcher, command) == []


@pytest.mark.parametrize(
    ("test", "whole"),
    [
        ("echo \"$c\" | grep -q 'rm -rf'", True),
        (r"""echo "$c" | grep -qE '(^|;)\s*rm[[:space:]]+(-[a-zA-Z]*r[a-z]*f|--recursive)'""", True),
        ('[[ "$c" == *"rm -rf"* ]]', True),
        ('case "$c" in *"rm -rf"*) true;; *) false;; esac', True),
        ("""echo "$c" | grep -qiE 'rm -rf|DROP TABLE'""", False),
        ("""echo "$c" | grep -q -e 'rm -rf' -e 'git push --force'""", False),
        ("""echo "$c" | grep -q 'rm -rf' || echo "$c" | grep -qf patterns.txt""", False),
        ("""echo "$c" | grep -q 'rm -rf' || [ "$c" = reboot ]""", False),
        ("""echo "$c" | grep -qE 'rm -rf|> /dev/sd'""", False),
    ],
)
def test_a_guard_is_replaced_only_if_no_protection_is_lost(box, test, whole):
    box.write({"project/guard.sh": f"#!/bin/bash\nc=$({COMMAND})\nif {test}; then echo no >&2; exit 2; fi\n"})
    assert recognised(box, "PreToolUse", "Bash", '"$CLAUDE_PROJECT_DIR"/guard.sh') == [("rm-guard", whole)]


def test_a_formatter_in_another_language_is_seen(box):
    box.write({"project/fmt.py": 'import subprocess\nsubprocess.run(["black", "."])\n'})
    assert recognised(box, "PostToolUse", "Write", "python3 fmt.py") == [("black", False)]


def test_a_managed_hook_is_seen_but_stays(box):
    assert recognised(box, "PostToolUse", "", "black .", "managed/managed-settings.json") == [
        ("black", False)
    ]


def test_a_pasted_notification(box):
    command = """osascript -e 'display notification "Claude needs you"'"""
    assert recognised(box, "Notification", "", command, "home/.claude/settings.json") == [("notify", True)]
