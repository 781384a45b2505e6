from hookctl.install.verifying import DIGESTS
from scripts.digests import digests


def test_the_digests_are_those_of_the_code():
    assert DIGESTS.read_text("utf-8") == digests(), "run `python -m scripts.digests`"
