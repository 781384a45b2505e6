from pathlib import Path

import pytest

from hookctl.errors import HookctlError
from hookctl.files import git as git_module
from hookctl.files.git import Git, GitFailed
from hookctl.files.git_tree import git_dir_of, open_revision
from hookctl.files.tree import DISK, TooLarge, Unreadable

ROOT = Path("/mounted")


@pytest.fixture
def git(box):
    box.write(
        {
            "project/real/a.txt": "one",
            "project/real/né w\n.txt": "odd",
            "project/link": {"$symlink": "real"},
            "project/real/up": {"$symlink": "../link/a.txt"},
            "project/loop": {"$symlink": "loop"},
            "project/away": {"$symlink": "../home/secret"},
            "home/secret": "private",
        }
    )
    box.commit()
    box.sh(f"echo two >real/a.txt; git add -A; git update-index --add --cacheinfo 160000,{'1' * 40},module")
    box.sh("git commit -qm second; echo three >real/a.txt")
    return Git(box.project / ".git", box.env)


def test_shows_a_revision_and_follows_links_inside_it(git):
    with open_revision(git, "main~1", ROOT) as tree:
        assert tree.names(ROOT / "link") == ["a.txt", "né w\n.txt", "up"]
        assert tree.read(ROOT / "link/up", 10) == b"one"
        assert tree.resolve(ROOT / "link/up") == ROOT / "real/a.txt"
        assert (tree.is_dir(ROOT / "link"), tree.is_dir(ROOT / "link/up")) == (True, False)
        assert tree.read(ROOT / "real/a.txt/more", 10) is None
        assert tree.read(Path("/etc/passwd"), 10) is None


def test_reads_a_bare_repository(box, git):
    box.sh("git clone -q --bare . ../bare.git")
    with open_revision(Git(git_dir_of(box.root / "bare.git"), box.env), "HEAD", ROOT) as tree:
        assert tree.read(ROOT / "real/a.txt", 10) == b"two\n"
    assert git_dir_of(box.home) is None


@pytest.mark.parametrize(
    ("name", "reason"),
    [("loop", "loop of links"), ("away", "leaves"), ("module/file", "submodule"), ("real", "not a regular")],
)
def test_says_why_a_path_cannot_be_read(git, name, reason):
    with open_revision(git, "HEAD", ROOT) as tree, pytest.raises(Unreadable, match=reason):
        tree.read(ROOT / name, 10)


def test_reads_on_after_a_file_that_is_too_large(git):
    with open_revision(git, "HEAD", ROOT) as tree:
        with pytest.raises(TooLarge):
            tree.read(ROOT / "real/a.txt", 3)
        assert tree.read(ROOT / "real/a.txt", 4) == b"two\n"


def test_other_paths_come_from_the_outside_tree(box, git):
    with open_revision(git, "HEAD", box.project, outside=DISK) as tree:
        assert tree.read(box.project / "away", 10) == tree.read(box.home / "secret", 10) == b"private"
        assert tree.read(box.project / "real/a.txt", 10) == b"two\n"


@pytest.mark.parametrize("revision", ["absent", "--all", "^main", "main:real"])
def test_names_an_unknown_revision(git, revision):
    with pytest.raises(HookctlError, match="no branch, tag or commit"), open_revision(git, revision, ROOT):
        pass


def test_runs_nothing_that_the_repository_configures(box, git):
    box.write({"mark": f"#!/bin/sh\ntouch {box.root}/ran\n"})
    box.sh(f"""
        blob=$(git rev-parse HEAD:real/a.txt); rm -f .git/objects/$(echo $blob | sed 's,..,&/,')
        git config core.repositoryformatversion 1; git config extensions.partialClone origin
        git config remote.origin.url ext::{box.root}/mark; git config protocol.ext.allow always
        for key in core.fsmonitor core.pager core.sshCommand; do git config $key {box.root}/mark; done
    """)
    with open_revision(git, "HEAD", ROOT) as tree, pytest.raises(Unreadable, match="missing"):
        tree.read(ROOT / "real/a.txt", 10)
    assert not (box.root / "ran").exists()


def test_ignores_the_repository_that_the_environment_names(box, git):
    elsewhere = {**box.env, "GIT_DIR": "/nowhere", "GIT_OBJECT_DIRECTORY": "/nowhere"}
    assert git._replace(env=elsewhere).run("cat-file", "blob", "HEAD:real/a.txt") == b"two\n"


def test_stops_git_when_it_prints_too_much(git, monkeypatch):
    monkeypatch.setattr(git_module, "MAX_OUTPUT_BYTES", 10)
    with pytest.raises(GitFailed, match="printed more than 10 bytes"):
        git.run("ls-tree", "HEAD")
