"""Answers Twilio Media Streams with an OpenAI Realtime model. docs/line.md says how to run it."""

import asyncio
import json
import os
from base64 import b64decode, b64encode
from secrets import compare_digest

from websockets import ClientConnection, ServerConnection, WebSocketException, connect, serve

from bargein import Action, Interrupt, Line, Turn

URL, PATH = os.environ["OPENAI_REALTIME_URL"], f"/{os.environ['STREAM_SECRET']}"
HEADERS = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"}
MULAW = {"format": {"type": "audio/pcmu"}}
AUDIO = {"input": {**MULAW, "turn_detection": None}, "output": MULAW}
SESSION = {"type": "realtime", "instructions": "Greet the caller, and help.", "audio": AUDIO}
FRAME_MS, LEAD_MS = 20, 60


async def converse(phone: ServerConnection, model: ClientConnection, stream: str) -> None:
    line = Line(8000, "mulaw", has_stt=False, lead_ms=LEAD_MS, record=os.getenv("RECORD"))
    t = 0.0  # The stream's own clock. Only `hear` moves it, so only `hear` brings work.
    speech, item, idle = 0, "", asyncio.Event()  # Each response is one speech, and one item.

    async def tell(kind: str, **fields: object) -> None:
        await model.send(json.dumps({"type": kind, **fields}))

    async def respond() -> None:
        nonlocal speech, item
        speech, item = speech + 1, ""
        idle.clear()
        line.say(t, speech)  # It has no sound yet, but can already be interrupted.
        await tell("response.create")

    async def steer(action: Action) -> None:
        if isinstance(action, Interrupt):
            await tell("response.cancel")
            await idle.wait()
            if heard := int(action.heard_ms):
                place = {"item_id": item, "content_index": 0, "audio_end_ms": heard}
                await tell("conversation.item.truncate", **place)
            elif item:
                await tell("conversation.item.delete", item_id=item)
        elif isinstance(action, Turn):
            await tell("input_audio_buffer.append", audio=b64encode(action.audio).decode())
            await tell("input_audio_buffer.commit")
            await respond()

    async def hear() -> None:
        nonlocal t
        while True:
            if media := json.loads(await phone.recv()).get("media"):
                t = float(media["timestamp"]) + FRAME_MS
                for action in line.hear(t, b64decode(media["payload"])):
                    await steer(action)

    async def play() -> None:
        now, due = asyncio.get_running_loop().time, 0.0
        while True:
            # After a stall, to catch up by more than the lead would only fill Twilio's buffer.
            due = max(due + FRAME_MS / 1000, now() - LEAD_MS / 1000)
            await asyncio.sleep(due - now())
            media = {"payload": b64encode(line.play(t, ms=FRAME_MS)[0]).decode()}
            await phone.send(json.dumps({"event": "media", "streamSid": stream, "media": media}))

    async def listen() -> None:
        nonlocal item
        while True:
            match event := json.loads(await model.recv()):
                case {"type": "response.output_audio.delta", "item_id": item, "delta": audio}:
                    line.say(t, speech, b64decode(audio), encoding="mulaw")
                case {"type": "response.output_audio_transcript.delta", "delta": words}:
                    line.say(t, speech, text=words)
                case {"error": {"code": "response_cancel_not_active"}}:
                    pass  # The model had finished, though the caller had not heard it all.
                case {"type": "error"} | {"response": {"status": "failed"}}:
                    raise ConnectionError(event)
                case {"type": "response.done"}:
                    line.finish(t, speech)
                    idle.set()

    await tell("session.update", session=SESSION)
    await respond()
    async with asyncio.TaskGroup() as tasks:
        for job in (hear, play, listen):
            tasks.create_task(job())


async def answer(phone: ServerConnection) -> None:
    if not (phone.request and compare_digest(phone.request.path.encode(), PATH.encode())):
        return await phone.close(1008)
    try:
        _connected, start = await phone.recv(), json.loads(await phone.recv())
        async with connect(URL, additional_headers=HEADERS) as model:
            await converse(phone, model, start["streamSid"])
    except* (OSError, WebSocketException) as errors:
        print("The call ended:", errors.exceptions[0], flush=True)


async def main() -> None:
    server = await serve(answer, os.getenv("HOST", "127.0.0.1"), int(os.getenv("PORT", "8080")))
    print("Listening on port", server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(main())
