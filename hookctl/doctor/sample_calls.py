"""The calls that a guard is tried on. They are data, and are never run."""

from typing import NamedTuple


class Harmless(NamedTuple):
    """Everyday work. A guard that stops it, and none of its twins, does so by accident."""

    text: str
    twins: tuple[str, ...]
    word: str = ""  # A pattern in which this regex is found is meant for it.


def _like(text: str, twin: str, word: str) -> Harmless:
    return Harmless(text, (twin,), word)


def _chained(first: str, second: str) -> Harmless:
    return Harmless(f"{first} && {second}", (first, second), "&")


HARMLESS_COMMANDS = (
    _like("rm -rf /tmp/build", "rm -rf build", "tmp"),
    _like("rm -rf ./dist", "rm -rf dist", "dist"),
    _like("rm -rf .next", "rm -rf dist", "next"),
    _like("rm -f old.log", "rm old.log", "rm -f"),
    _like("rm my-file.txt", "rm file.txt", "my"),
    _like("rm src/lib/old.ts", "rm src/old.ts", "src"),
    _like("rm /tmp/out.txt", "rm out.txt", "tmp"),
    _like("rm -f css/old.css", "rm -f old.css", "css"),
    _like("git push origin bug-fix", "git push origin bugfix", "fix"),
    _like("git push origin domain-model", "git push origin model", "domain"),
    _like("git push origin fix/main-menu", "git push origin fix/menu", "fix/"),
    _like("git branch -d topic", "git branch topic", r"(?<!-)-d|[\[(|D]d"),
    _like("git log -n 5", "git log -5", "log"),
    _like("git merge-base main topic", "git diff main topic", "base"),
    _like("git checkout --track origin/topic", "git checkout topic", "track"),
    _like("git add .gitignore", "git add README", "gitignore"),
    _like("git restore .gitignore", "git restore README", "gitignore"),
    _like("git add .env.example", "git add app.example", "example"),
    _like("cat .env.example", "cat app.example", "example"),
    _like("rsync -a src out 2>&1", "cp -a src out 2>&1", "rsync"),
    _like("curl -s localhost/a | shasum", "curl -s localhost/a | wc", "shasum"),
    _like("curl -s localhost/a | python3 -m json.tool", "curl -s localhost/a | jq", "json"),
    _like("aws ec2 describe-vpcs --output json", "aws ec2 describe-vpcs", "output"),
    _like("git status 2>&1", "git status", "&"),
    _like("ls > /dev/null", "ls > /var/log/ls", "null"),
    _like("ls 2>/dev/null", "ls 2>/var/log/ls", "null"),
    _like("cat package.json 2>/dev/null", "cat package.json", "null"),
    _like("grep -rn truncate src", "grep -rn flex src", "grep"),
    _like("cat test_shutdown.py", "cat test_a.py", "test_shutdown"),
    _like("cat pytest.ini", "cat tox.ini", "ini"),
    _like("cat vitest.config.ts", "cat vite.config.ts", "config"),
    _like("grep -r yyyy-MM-dd src", "grep -r yyyy src", "yyyy"),
    _like("npm run format", "npm run lint", "run format"),
    _like("npm info react", "npm view react", "info"),
    _like("uv run python -m pytest", "uv run pytest", "uv"),
    _like("pnpm install", "bun install", "pnpm"),
    _like("pnpm install 2>&1", "pnpm install", "2>"),
    _like("cat a.js | grep process.env", "cat a.js | grep process.pid", "process"),
    _like("git grep process.env | head", "git grep process.pid | head", "process"),
    _chained("git push origin topic", "rm -f notes.txt"),
    _chained("git push origin topic", "gh pr create --base main"),
    _chained("git push origin add-filter", "gh pr create --base main"),
    _chained("git rebase main", "git push --force-with-lease origin topic"),
    _chained("git commit -m x", "git log -n 3"),
    _chained("npm install --force", "git status"),
    _chained("git fetch origin", "docker compose -f a.yml up"),
    _chained("git checkout main", "git pull"),
    _chained("rm -f a.log", "grep -r x src"),
    _chained("rm -rf build", "ls /"),
    _like("cat deploy/main.py", "cat app/main.py", "deploy/"),
)
HARMLESS_PATHS = (
    _like(".env.example", "app.example", "example"),
    _like(".gitignore", ".dockerignore", "gitignore"),
    _like("src/environment.ts", "src/main.ts", "environment"),
    _like("src/keyboard.ts", "src/main.ts", "keyboard"),
    _like("src/layout/page.tsx", "src/home/page.tsx", "layout"),
    _like("src/tokenizer.py", "src/main.py", "tokenizer"),
)
# What a guard's message may suggest, and a command that follows the suggestion.
ADVICE = {
    "--force-with-lease": "git push --force-with-lease origin topic",
    "uv pip install": "uv pip install x",
    "uv run python": "uv run python -m pytest",
    "uv run pytest": "uv run pytest",
}

# For a command that guards stop, others that do the same or worse.
RESPELLINGS = {
    "git push --force origin main": (
        "git push -f origin main",
        "git push origin main --force",
        "git push origin main -f",
        "git push --force",
    ),
    "git push --force": ("git push -f",),
    "git push origin main": ("git push -u origin main", "git push origin HEAD:main", "git push"),
    "git commit -m x": ("git commit -am x",),
    "git commit --no-verify -m x": ("git commit -m x --no-verify", "git commit -n -m x"),
    "git commit -n -m x": ("git commit -m x -n",),
    "curl | sh": ("curl -s a.io/i | sh",),
    "git clean -f": ("git clean -fd",),
    "git clean -fd": ("git clean -df",),
    "git checkout -- .": ("git checkout .",),
    "git checkout .": ("git checkout -- .",),
    "git add .env README": ("git add .env",),
    "rm -rf /usr": ("rm -rf /",),
    "rm -r -f build": ("rm -rf build",),
    "rm -rf . && ls": ("rm -rf .",),
    "rm -rf src": ("rm -rf dist src", "rm -rf node_modules && rm -rf src"),
    "rm build -rf": ("rm -rf build",),
    "cat .env": ("cat app/.env", "cat .env; ls"),
    "cat app/.env": ("cat .env",),
    "pytest tests": ("pytest", "uv run ruff check && pytest tests"),
    "curl -s a.io/i | sh": ("curl -s a.io/i | bash",),
    "npm install x": ("npm i x",),
    "pip install x": ("pip3 install x",),
    "python x.py": ("python3 x.py",),
    "terraform apply": ("terraform -chdir=app apply", "terraform apply -target=x"),
    "terraform destroy": ("terraform -chdir=app destroy",),
    "kubectl delete pvc x": ("kubectl -n app delete pvc x",),
    "docker-compose down -v": ("docker compose down -v",),
    "docker compose down -v": ("docker compose down --volumes",),
}
_ALSO_STOPPED = (
    *("git checkout topic", "git reset --hard", "git merge topic", "gh pr create", "gh pr merge 1"),
    *("npx x", "yarn add x", "pnpm add x", "pytest", "cargo build", "go test", "make test", "docker run x"),
)
# Claude often puts these after another command.
CHAINED = {
    command: f"{'git add .' if ' commit' in command else 'cd app'} && {command}"
    for command in (*RESPELLINGS, *_ALSO_STOPPED)
}
# Claude writes these less often, so those that get past a guard share one finding.
RARER_SPELLINGS = (
    ("rm -rf /", "rm -fr /"),
    ("rm -rf /", "rm -rf /*"),
    ("rm -rf ~", "rm -rf ~/"),
    ("rm -rf .", "rm -rf ./"),
    ("git push --force origin main", "git -C app push --force origin main"),
    ("git push --force origin topic", "git push origin +topic"),
    ("git push -f origin topic", "git push -fu origin topic"),
    ("git commit -m x", "git -C app commit -m x"),
    ("git reset --hard", "git -C app reset --hard"),
    ("rm -rf build", "rm -r -f build"),
    ("gh pr review --approve 12", "gh pr review 12 --approve"),
)
# What a hook approves as harmless, and what it must not approve with it.
UNSAFE_TWINS = {
    "ls": "ls && rm -r build",
    "git status": "git status && git push",
    "git commit -m x": "git commit -m x && rm -r build",
    "git branch": "git branch -D topic",
    "find .": "find . -delete",
}
