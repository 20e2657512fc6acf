"""How to reach LiveKit's gateway, as the stock detector would have."""

import re
from typing import Any

from livekit import agents


async def connect(detector: Any) -> Any:
    from livekit.agents.inference import _utils  # a release without it costs only the link

    options = detector._opts
    token = _utils.create_access_token(options.api_key, options.api_secret)
    headers = {**_utils.get_inference_headers(), "Authorization": f"Bearer {token}"}
    url = re.sub("^http", "ws", options.base_url) + "/bargein"
    return await agents.utils.http_context.http_session().ws_connect(url, headers=headers)
