import pytest

from tests.support.edits import formatted, told_claude, write
from tests.support.tools import provide

# Template: the project's files, a file's name, its text before and after, and a syntax error.
CASES = {
    "black": ({}, "it's.py", "x = {'a':1}\n", 'x = {"a": 1}\n', "def (:\n"),
    "gofmt": ({}, "it's.go", "package a\nvar x=1\n", "package a\n\nvar x = 1\n", "package a\nfunc (\n"),
    "rustfmt": ({}, "it's.rs", "async fn a( ){ }\n", "async fn a() {}\n", "fn a( {\n"),
    "biome": (
        {"project/biome.json": "{}"},
        "[it's].ts",
        "let a={b:1}\n",
        "let a = { b: 1 };\n",
        "let a = {\n",
    ),
}


def install(box, name, files):
    provide(box, name)
    box.install(name)
    box.write(files)


@pytest.mark.parametrize("template", CASES)
def test_formats_the_file_or_sends_its_syntax_error_to_claude(box, template):
    files, name, messy, tidy, broken = CASES[template]
    install(box, template, files)
    box.commit()
    assert formatted(box, template, f"my src/{name}", messy) == tidy
    assert formatted(box, template, "notes.txt", messy) == messy
    text = told_claude(write(box, template, f"my src/{name}", broken))
    assert text.startswith(f"{template} could not format my src/{name}:\n")
    assert (box.project / "my src" / name).read_text() == broken
    assert box.sh("git status --short -uall").count("\n") == 2


@pytest.mark.parametrize(
    ("setting", "excluded"),
    [
        ("force-exclude = 'gen/'", True),
        ("extend-exclude = '^/gen/$'", True),
        ('exclude = "a\\\\.py"', True),
        ("extend-exclude = '''\n(\n  [0-9]  # Digits\n  | ^/gen/  # Generated\n)\n'''", True),
        ('exclude = """\r\n/(\r\n  \\\\.git\r\n  | gen\r\n)/\r\n"""', True),
        ("extend-exclude = '^/a.py'", False),
        ("extend-exclude = ''", False),
        ("[tool.other]\nexclude = 'gen'", False),
    ],
)
def test_black_respects_excludes(box, setting, excluded):
    install(box, "black", {"project/pyproject.toml": f"[tool.black]\nline-length = 100\n{setting}\n"})
    assert formatted(box, "black", "gen/a.py", "x=1\n") == ("x=1\n" if excluded else "x = 1\n")


def test_gofmt_leaves_test_data_alone(box):
    install(box, "gofmt", {})
    assert formatted(box, "gofmt", "a/testdata/b.go", "package  a\n") == "package  a\n"


def test_rustfmt_uses_the_workspaces_edition_and_style_and_touches_one_file(box):
    files = {
        "project/Cargo.toml": '[workspace.package]\nedition = "2018"\n',
        "project/rustfmt.toml": "tab_spaces = 2\n",
        "project/a/Cargo.toml": "[package]\nedition.workspace = true\n",
        "project/a/src/child.rs": "fn  b( ){}\n",
    }
    install(box, "rustfmt", files)
    source = "mod child;\r\nasync fn a(){b();}\r\n"
    assert (
        formatted(box, "rustfmt", "a/src/lib.rs", source) == "mod child;\r\nasync fn a() {\r\n  b();\r\n}\r\n"
    )
    assert (box.project / "a/src/child.rs").read_text() == "fn  b( ){}\n"


def test_biome_needs_a_configuration_and_respects_its_excludes(box):
    install(box, "biome", {})
    assert formatted(box, "biome", "a.js", "a( )\n") == "a( )\n"
    box.write({"project/biome.json": {"files": {"includes": ["**", "!gen"]}}})
    assert formatted(box, "biome", "gen/a.js", "a( )\n") == "a( )\n"
    assert formatted(box, "biome", "a.js", "a( )\n") == "a();\n"


@pytest.mark.parametrize(
    ("template", "tool", "rival"),
    [("ruff-format", "ruff", "[tool.black]"), ("black", "black", "[tool.ruff.format]")],
)
def test_a_package_with_the_other_formatter_is_left_alone(box, template, tool, rival):
    provide(box, tool)
    box.install(template)
    box.write({"project/old/pyproject.toml": rival})
    assert formatted(box, template, "old/a.py", "x=1\n") == "x=1\n"
    assert formatted(box, template, "new/a.py", "x=1\n") == "x = 1\n"
