"""The triggers `command` and `tool`."""

import pytest

from tests.rules.asking import answer, caught, rule_of

# A pattern, commands that it catches, and commands that it passes.
PATTERNS = [
    (
        "npm install",
        [
            "npm install",
            "cd web && npm install left-pad",
            "CI=1 /usr/bin/npm install",
            "bash -c 'npm install'",
            "npm --prefix web install",
            "sudo npm install -g x",
            "manager=npm; $manager install",
            "npm.cmd install",
            "python3 -c \"import os; os.system('npm install')\"",
        ],
        [
            "pnpm install",
            "npm run install",
            "npm --silent run install",
            "npm --prefix=web run install",
            "npm info install",
            'git commit -m "drop npm install"',
            "echo npm install",
            "cat <<EOF\nnpm install\nEOF",
        ],
    ),
    (
        "git commit --no-verify",
        ["git commit --no-verify -m x", "git -C web commit -am x --no-verify", "git commit --no-verif"],
        ["git commit -m x", 'git commit -m "never use --no-verify"', "git push --no-verify"],
    ),
    (
        "git commit -n",
        ["git commit -n", "git commit -anm x"],
        ["git commit --amend", "git commit -m 'no'", "git commit -m'add a note'", "git log -n 1"],
    ),
    ("rm -rf", ["rm -rf x", "rm -fr x", "rm -r x -f", "rm -vrf x"], ["rm -r x", "rm --force x"]),
    ("find -delete", ["find . -delete"], ["find . -maxdepth 1 -ls"]),
    ("tofu apply -auto-approve", ["tofu apply --auto-approve"], ["tofu apply"]),
    ("Stop-Service -Force", ["stop-service a -force"], ["Stop-Service a"]),
    ("go test -run", ["go test -run X"], ["go test -race -count=1"]),
    ("git push * main", ["git push origin main", "git push -u up main"], ["git push origin topic"]),
    ("git push --force", ["git push --force"], ["git push --force-with-lease"]),
    ("git push --force*", ["git push --force", "git push --force-with-lease=x"], ["git push"]),
    (
        "kubectl --context prod* delete",
        ["kubectl --context prod-eu delete pod x", "kubectl delete pod x --context=prod"],
        ["kubectl --context dev delete pod x", "kubectl --context prod get pod"],
    ),
    ("deploy --env=prod", ["deploy --env prod", "deploy x --env=prod"], ["deploy --env dev prod"]),
    ("make ** deploy", ["make deploy", "make build test deploy"], ["make deploy-docs"]),
    ("git commit -m 'WIP *'", ["git commit -am 'WIP again'"], ["git commit -m 'Wipe it'"]),
    ("pip install", ["python3 -m pip install x", "pip install x"], ["uv pip install x", "pip3 install x"]),
    ("pip* install", ["pip3 install x"], ["pip3 list"]),
    ("pip install x[all]", ["pip install 'x[all]'"], ["pip install xa"]),
    ("./scripts/deploy.sh", ["scripts/deploy.sh", "bash scripts/deploy.sh now"], ["cat scripts/deploy.sh"]),
    ("manage.py flush", ["uv run python manage.py flush"], ["python manage.py migrate"]),
    ("prisma db push", ["npx prisma@6 db push"], ["npx prisma db pull"]),
]


@pytest.mark.parametrize(("pattern", "catches", "passes"), PATTERNS, ids=[row[0] for row in PATTERNS])
def test_a_pattern_catches_the_commands_that_would_run(box, pattern, catches, passes):
    assert caught(box, rule_of(command=pattern, deny="No."), catches + passes) == catches


@pytest.mark.parametrize("action", ["deny", "ask", "tell"])
def test_the_answer_names_the_rule(box, action):
    assert answer(box, rule_of(command="npm", **{action: "Use pnpm."}), "npm i") == (
        action,
        "mine: Use pnpm.",
    )


def test_powershell_is_read_too(box):
    assert answer(box, rule_of(command="npm i", deny="No."), "cd web; npm i", "PowerShell")[0] == "deny"


def test_unless_is_judged_for_each_command(box):
    rule = rule_of(command="kubectl", unless=["kubectl get", "kubectl logs"], ask="Live.")
    catches = ["kubectl apply -f a", "kubectl get pods && kubectl delete pod web"]
    assert caught(box, rule, [*catches, "kubectl -n prod logs web | tail", "which kubectl"]) == catches


def test_what_an_exempt_wrapper_runs_is_exempt(box):
    rule = rule_of(command="python", unless="uv run", deny="Use uv run.")
    assert caught(box, rule, ["python a.py", "uv run python a.py"]) == ["python a.py"]


def test_a_task_is_followed(box):
    box.write({"project/Makefile": "setup:\n\tnpm install\ntest:\n\tnpm test\n"})
    assert caught(box, rule_of(command="npm install", deny="No."), ["make setup", "make test"]) == [
        "make setup"
    ]


def test_a_script_may_use_the_everyday_tools(box):
    box.write({"project/check.sh": "grep -q x a.txt\n"})
    assert caught(box, rule_of(command="grep", deny="Use rg."), ["grep x a", "sh check.sh"]) == ["grep x a"]


def test_a_git_alias_is_followed(box):
    box.commit()
    box.sh("git config alias.save 'commit --no-verify'")
    assert caught(box, rule_of(command="git commit --no-verify", deny="No."), ["git save"]) == ["git save"]


def test_a_command_that_cannot_be_parsed_gets_a_question_only_if_it_has_the_words(box):
    rule = rule_of(command="npm install", deny="No.")
    assert [answer(box, rule, text)[0] for text in ("npm install 'x", "echo 'x")] == ["ask", "pass"]


def test_branch_is_the_one_that_the_command_would_act_on(box):
    box.commit()
    box.sh("git worktree add -qb topic ../other")
    rule = rule_of(command=["git commit", "git push"], branch=["main", "release/*"], deny="No.")
    catches = [
        "git commit -m x",
        "git push",
        "git commit -m x && git switch -c new",
        "cd ../other && git switch -c release/1 && git commit -m x",
        "git -C ../other push origin HEAD:main",
        "git -C ../other push --all",
    ]
    passes = [
        "git checkout -b new && git commit -m x",
        "git -C ../other commit -m x",
        "cd ../other && git commit -m x",
        "git push origin topic",
        "git push --tags",
        "cd $(mktemp -d) && git init && git commit -m x",
    ]
    assert caught(box, rule, catches + passes) == catches


def test_a_tool_is_matched_by_a_glob(box):
    rule = rule_of(tool="mcp__github__*", unless="*__get_*", ask="Sure?")
    tools = ["mcp__github__merge", "mcp__github__get_issue", "mcp__jira__merge"]
    assert [answer(box, rule, {}, tool)[0] for tool in tools] == ["ask", "pass", "pass"]


@pytest.mark.parametrize(
    ("table", "command"),
    [
        ({"command": "git commit --no-verify"}, "git stash list"),
        ({"edit": "package-lock.json"}, "cat package.json"),
        ({"command": "pip install"}, "which python3"),
    ],
)
def test_a_command_that_only_resembles_a_rule_is_not_parsed(box, monkeypatch, table, command):
    monkeypatch.setattr("hookctl.runtime.guards.following.Reading", lambda *_: pytest.fail("It was parsed."))
    assert answer(box, rule_of(**table, deny="No."), command) == ("pass", "")
