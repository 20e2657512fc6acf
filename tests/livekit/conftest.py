import asyncio
import os

import pytest
import rig


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """Every call, played once by each runner. `CALLS=a,b` plays only those."""
    only = os.environ.get("CALLS", ",".join(rig.CALLS)).split(",")
    return asyncio.run(rig.play_all(tmp_path_factory.mktemp("calls"), only))
