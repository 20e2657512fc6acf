import asyncio

import pytest
import rig


@pytest.fixture(scope="session")
def runs(request, tmp_path_factory):
    """The calls that the selected tests need, all played at once."""
    selected = [
        item.callspec.params
        for item in request.session.items
        if "runs" in getattr(item, "fixturenames", ())
    ]
    wanted = {
        (runner, name)
        for params in selected
        for runner in (params["runner"], params.get("stock_runner"))
        for name in ([params["name"]] if "name" in params else rig.CALLS)
    }
    return asyncio.run(rig.play_all(tmp_path_factory.mktemp("calls"), wanted))
