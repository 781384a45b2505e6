"""Names of what a build, a test run or an editor makes again."""

from __future__ import annotations

# Never anyone's work, wherever they are.
_CACHES = """
    node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox
    .venv .eggs .ipynb_checkpoints .next .nuxt .svelte-kit .turbo .parcel-cache .vite .astro .angular
    .docusaurus .expo .gradle .dart_tool .sass-cache .nyc_output .stack-work .zig-cache .jekyll-cache
    CMakeFiles DerivedData htmlcov
"""
# Output if git does not track them; a tracked folder of this name is source.
_OUTPUTS = """
    build dist out target obj coverage cache .cache tmp temp .tmp venv _build .build _site .output zig-out
    dist-newstyle storybook-static playwright-report test-results .pnpm-store .terraform .serverless Pods
    generated __generated__ .benchmarks .nx
"""
# Output only if git is told to ignore them.
_IGNORED_OUTPUTS = """
    bin lib esm cjs gen vendor deps site public logs log env reports artifacts release Debug Release pkg
    .yarn .bundle .vercel .netlify .wrangler
"""
_CACHE_NAMES, _OUTPUT_NAMES, _IGNORED_NAMES = (set(n.split()) for n in (_CACHES, _OUTPUTS, _IGNORED_OUTPUTS))
_OUTPUT_PREFIXES = ("build-", "build_", "dist-", "cmake-build-", "bazel-", ".venv", "venv-", "venv3")
_OUTPUT_SUFFIXES = (".egg-info", ".dist-info", "_cache", "-cache", ".dSYM")
_LEFTOVER_NAMES = (
    ".DS_Store",
    "Thumbs.db",
    ".eslintcache",
    "coverage.xml",
    "lcov.info",
    "nohup.out",
    "a.out",
)
_LEFTOVER_SUFFIXES = (
    *(
        ".pyc",
        ".pyo",
        ".pyd",
        ".o",
        ".obj",
        ".a",
        ".so",
        ".dylib",
        ".dll",
        ".class",
        ".gcda",
        ".gcno",
        ".map",
    ),
    *(".log", ".tmp", ".temp", ".swp", ".swo", ".orig", ".rej", ".bak", "~", ".pid", ".prof", ".aux"),
    ".tsbuildinfo",
)


def is_cache(path: str) -> bool:
    return not _CACHE_NAMES.isdisjoint(path.split("/"))


def is_disposable(path: str, ignored: bool = False) -> bool:
    """`path` starts at the topmost part that git does not track. A folder's ends in a slash."""
    *folders, file = path.split("/")
    if is_cache(path) or file in _LEFTOVER_NAMES or file.endswith(_LEFTOVER_SUFFIXES):
        return True
    return file.split(".")[:2] == ["", "coverage"] or any(
        name in _OUTPUT_NAMES
        or name.startswith(_OUTPUT_PREFIXES)
        or name.endswith(_OUTPUT_SUFFIXES)
        or (ignored and name in _IGNORED_NAMES)
        for name in folders
    )
