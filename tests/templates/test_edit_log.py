import re
from concurrent.futures import ThreadPoolExecutor

from tests.support.edits import SILENT, outcome, told_user, write


def logged(box):
    lines = (box.project / ".claude/edits.log").read_text().splitlines()
    return [re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}[+-]\d{4}\tWrite\t(.*)", line)[1] for line in lines]


def test_logs_one_line_for_each_edit_and_stays_out_of_git(box):
    box.install("edit-log")
    box.commit()
    box.write({"project/.git/info/exclude": "src"})
    for name in ("src/a b.py", "src/two\nlines", "../outside"):
        assert outcome(write(box, "edit-log", name, "")) == SILENT
    assert logged(box) == ["src/a b.py", "src/two\\nlines", f"{box.root}/outside"]
    assert box.sh("git status --short") == ""
    assert (box.project / ".git/info/exclude").read_text() == "src\n**/.claude/edits.log\n"


def test_parallel_edits_all_land(box):
    box.install("edit-log")
    names = [f"{number:02}" for number in range(20)]
    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(lambda name: outcome(write(box, "edit-log", name, "")), names)) == {SILENT}
    assert sorted(logged(box)) == names


def test_the_oldest_lines_are_dropped_at_the_limit(box):
    box.install("edit-log", "kilobytes=1")
    names = [str(number) * 200 for number in range(5)]
    for name in names:
        write(box, "edit-log", name, "")
    assert logged(box) == names[2:]


def test_never_writes_through_a_link(box):
    box.install("edit-log")
    box.write({"home/notes": "mine\n", "project/.claude/edits.log": {"$symlink": "../../home/notes"}})
    assert told_user(write(box, "edit-log", "a", "")).endswith("edits.log is a link.")
    assert (box.home / "notes").read_text() == "mine\n"
