"""Stand-ins that run on their own, one for each file of tests."""

import pytest

from support import servers


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    with servers.stand_in("gitlab", tmp_path_factory.mktemp("gitlab")) as started:
        yield started


@pytest.fixture(scope="module")
def cloud(tmp_path_factory):
    with servers.stand_in("owncloud", tmp_path_factory.mktemp("owncloud")) as started:
        yield started
