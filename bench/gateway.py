"""A loopback gateway that answers "no interruption" at once. It prints its URL."""

import asyncio
import json

from aiohttp import WSMsgType, web

BYTES_A_SCORE = 800  # 25 ms


async def serve(request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse(compress=False)
    await socket.prepare(request)
    async for message in socket:
        if message.type is WSMsgType.BINARY:
            answer = {
                "type": "inference_done",
                "created_at": int.from_bytes(message.data[:8], "little"),
                "probabilities": [0.125] * (len(message.data) // BYTES_A_SCORE),
                "prediction_duration": 0.02,
            }
            await socket.send_json(answer)
        elif json.loads(message.data)["type"] == "session.create":
            await socket.send_json({"type": "session.created", "default_threshold": 0.5})
    return socket


async def main() -> None:
    app = web.Application()
    app.router.add_get("/bargein", serve)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}", flush=True)
    await asyncio.Future()


asyncio.run(main())
