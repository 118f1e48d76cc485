from pathlib import Path

import roadtest
from support import stored


def test_a_file_that_is_written_again_stays_private_and_a_link_to_it_a_link():
    job = stored.job({"a": [stored.SAFE]})
    (private := Path("private.csv")).touch(0o600)
    Path("latest.csv").symlink_to(private)
    roadtest.export(output="latest.csv")
    assert (job in private.read_text(), private.stat().st_mode & 0o777) == (True, 0o600)
