import pytest

from hookctl.audit.targets import parse_target
from hookctl.errors import HookctlError

GITHUB = "https://github.com/a/b.git"


@pytest.mark.parametrize(
    ("text", "url", "ref"),
    [
        ("a/b", GITHUB, None),
        ("https://www.github.com/a/b?tab=readme", GITHUB, None),
        ("https://github.com/a/b.git/", GITHUB, None),
        ("https://github.com/a/b/commit/abc123", GITHUB, "abc123"),
        ("git@example.invalid:a/b.git", "git@example.invalid:a/b.git", None),
        ("ssh://git@example.invalid:22/a", "ssh://git@example.invalid:22/a", None),
        ("example.invalid/a/b", "https://example.invalid/a/b", None),
    ],
)
def test_addresses(tmp_path, text, url, ref):
    target = parse_target(text, tmp_path)
    assert (target.url, target.ref) == (url, ref)


def test_a_folder_wins_over_a_github_name(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    assert parse_target("a/b", tmp_path).folder == (tmp_path / "a/b").resolve()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "absent",
        "./a/b",
        "ext::sh -c x",
        "ssh://-oProxyCommand=x/a",
        "ftp://a/b",
        "me:word@example.invalid/a",
    ],
)
def test_refuses_anything_else(tmp_path, text):
    with pytest.raises(HookctlError):
        parse_target(text, tmp_path)


@pytest.mark.parametrize("login", ["word@", "me:word@", "me:w@r/d@", "me:a word@"])
def test_the_label_holds_no_login(tmp_path, login):
    assert (
        parse_target(f"https://{login}example.invalid/a?k=v", tmp_path).label == "https://example.invalid/a"
    )
