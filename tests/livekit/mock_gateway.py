"""A loopback stand-in for LiveKit's gateway: ws://HOST/<behaviour>/<runner>/<call>/bargein."""

import asyncio
import collections
import contextlib
import json

import numpy as np
from aiohttp import WSMsgType, web

LOUD = 3500  # RMS, between the microphone's soft and loud
ERROR = {"type": "error", "message": "scripted failure", "code": 500}
NONSENSE = ['{"type": "session.notice"}', "{", '{"type": "inference_done", "probabilities": [NaN]}']


def classify(request):
    """A barge-in is two loud 25 ms frames among the window's newest six."""
    audio = np.frombuffer(request[8:], "<i2")[-2400:]
    frames = audio[len(audio) % 400 :].reshape(-1, 400).astype(float)
    loud = np.sqrt((frames**2).mean(axis=1)) > LOUD
    return {
        "type": "bargein_detected" if loud.sum() >= 2 else "inference_done",
        "created_at": int.from_bytes(request[:8], "little"),
        "probabilities": [0.9 if hit else 0.1 for hit in loud],
        "prediction_duration": 0.001,
    }


class Seen:
    """What one call sent."""

    def __init__(self):
        self.tokens = []  # one for each connection
        self.texts = []
        self.windows = []


class MockGateway:
    def __init__(self):
        self.seen = collections.defaultdict(Seen)

    @contextlib.asynccontextmanager
    async def serving(self):
        app = web.Application()
        app.router.add_get("/{behaviour}/{runner}/{call}/bargein", self.connect)
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()

    async def connect(self, request):
        behaviour, runner, call = request.match_info.values()
        seen = self.seen[runner, call]
        seen.tokens.append(request.headers["Authorization"].removeprefix("Bearer "))
        is_first = len(seen.tokens) == 1
        if behaviour == "unauthorized":
            return web.Response(status=401)
        if behaviour == "unavailable-once" and is_first:
            return web.Response(status=503)
        if behaviour == "handshake-hangs":
            await asyncio.Future()
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        with contextlib.suppress(ConnectionError):
            await self.serve(request, socket, behaviour, seen)
        return socket

    async def serve(self, request, socket, behaviour, seen):
        late = set()
        async for message in socket:
            is_audio = message.type is WSMsgType.BINARY
            if is_audio:
                seen.windows.append(message.data[8:])
            elif message.type is WSMsgType.TEXT:
                seen.texts.append(json.loads(message.data))
            is_first_audio = is_audio and len(seen.windows) == 1

            if behaviour == "always-error" or (behaviour == "error-once" and is_first_audio):
                await socket.send_json(ERROR)
            elif behaviour == "drops-once" and is_first_audio:
                request.transport.abort()
            elif not is_audio and seen.texts[-1]["type"] == "session.create":
                await self.greet(request, socket, behaviour, seen)
            elif is_audio and behaviour == "slow":
                late.add(asyncio.create_task(self.answer_late(socket, classify(message.data))))
            elif is_audio and behaviour != "hung":
                await socket.send_json(classify(message.data))

    async def greet(self, request, socket, behaviour, seen):
        await socket.send_json({"type": "session.created", "default_threshold": 0.5})
        if behaviour == "nonsense":
            await socket.send_bytes(b"\xff")
            for text in NONSENSE:
                await socket.send_str(text)
        elif behaviour == "closes-idle" and len(seen.tokens) == 1:
            await socket.close()
        elif behaviour == "stops-reading":
            request.transport.pause_reading()

    async def answer_late(self, socket, answer):
        await asyncio.sleep(0.35)
        with contextlib.suppress(ConnectionError):
            await socket.send_json(answer)
