import os
import time

import pytest

from hookctl.runtime.state import is_first, lock_for, state_path


def test_a_session_id_never_becomes_part_of_a_path(box):
    path = state_path(box.env, "seen", "../../escape")
    assert os.path.dirname(path) == f"{box.root}/tmp/hookctl-hooks-{os.geteuid()}"
    assert os.stat(os.path.dirname(path)).st_mode & 0o777 == 0o700


def test_a_link_in_place_of_the_folder_is_refused(box):
    box.write({f"tmp/hookctl-hooks-{os.geteuid()}": {"$symlink": str(box.home)}})
    with pytest.raises(PermissionError, match="is not a folder of yours"):
        is_first(box.env, "session")


def test_old_notes_are_forgotten_and_recent_ones_kept(box):
    assert is_first(box.env, "old") and is_first(box.env, "recent")
    os.utime(state_path(box.env, "seen", "old"), (0, 0))
    assert all(is_first(box.env, number) for number in range(100))
    assert (is_first(box.env, "old"), is_first(box.env, "recent")) == (True, False)


def test_a_lock_gives_up_at_its_deadline_and_is_free_after_use(box):
    def lock():
        return lock_for("a.py", box.env, time.monotonic())

    with lock(), pytest.raises(TimeoutError, match=r"still working on a\.py"), lock():
        pass
    with lock():
        pass
