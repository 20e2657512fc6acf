"""Answers Twilio Media Streams with an OpenAI Realtime model. docs/line.md says how to run it."""

import asyncio
import json
import os
from base64 import b64decode, b64encode
from secrets import compare_digest

from websockets import Connection, ServerConnection, WebSocketException, connect, serve

from bargein import Action, Interrupt, Line, Turn

URL, PATH = os.environ["OPENAI_REALTIME_URL"], f"/{os.environ['STREAM_SECRET']}"
HEADERS = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"}
MULAW = {"format": {"type": "audio/pcmu"}}
AUDIO = {"input": {**MULAW, "turn_detection": None}, "output": MULAW}
SESSION = {"type": "realtime", "instructions": "Greet the caller, and help.", "audio": AUDIO}
FRAME_MS, LEAD_MS = 20, 60


async def converse(phone: Connection, model: Connection, stream: str) -> None:
    line = Line(8000, "mulaw", has_stt=False, lead_ms=LEAD_MS, record=os.getenv("RECORD"))
    t = 0.0  # The stream's own clock, which a stall in the network does not bend.
    speech, items = 0, dict[int, str]()  # Each response is one speech, and one item.
    todo, idle = asyncio.Queue[Action | str](), asyncio.Event()

    def note(*actions_and_keys: Action | str) -> None:
        for each in actions_and_keys:
            todo.put_nowait(each)

    async def tell(kind: str, **fields: object) -> None:
        await model.send(json.dumps({"type": kind, **fields}))

    async def hear() -> None:
        nonlocal t
        async for text in phone:
            match json.loads(text):
                case {"event": "media", "media": {"timestamp": start, "payload": payload}}:
                    t = float(start) + FRAME_MS
                    note(*line.hear(t, b64decode(payload)))
                case {"event": "dtmf", "dtmf": {"digit": key}}:
                    note(*line.keypad(t, key=key), key)

    async def play() -> None:
        now, due = asyncio.get_running_loop().time, 0.0
        while True:
            # After a stall, to catch up by more than the lead would only fill Twilio's buffer.
            due = max(due + FRAME_MS / 1000, now() - LEAD_MS / 1000)
            await asyncio.sleep(due - now())
            frame, actions = line.play(t, ms=FRAME_MS)
            note(*actions)
            media = {"payload": b64encode(frame).decode()}
            await phone.send(json.dumps({"event": "media", "streamSid": stream, "media": media}))

    async def listen() -> None:
        async for text in model:
            match json.loads(text):
                case {"type": "response.output_item.added", "item": {"id": item}}:
                    items[speech] = item
                case {"type": "response.output_audio.delta", "delta": audio}:
                    note(*line.say(t, speech, b64decode(audio), encoding="mulaw"))
                case {"type": "response.output_audio_transcript.delta", "delta": words}:
                    note(*line.say(t, speech, text=words))
                case {"error": {"code": "response_cancel_not_active"}}:
                    pass  # The response ended while the cancel was on its way.
                case {"type": "error"} | {"response": {"status": "failed"}}:
                    raise ConnectionError(text)
                case {"type": "response.done"}:
                    note(*line.finish(t, speech))
                    idle.set()

    async def respond() -> None:
        nonlocal speech
        speech += 1
        idle.clear()
        note(*line.say(t, speech))  # It has no sound yet, but can already be interrupted.
        await tell("response.create")

    async def steer() -> None:
        await tell("session.update", session=SESSION)
        await respond()
        while True:
            match await todo.get():
                case Interrupt(speech=cut, heard_ms=heard_ms):
                    if cut == speech and not idle.is_set():
                        await tell("response.cancel")
                        await idle.wait()
                    if (item := items.get(cut)) and heard_ms >= 1:
                        place = {"content_index": 0, "audio_end_ms": int(heard_ms)}
                        await tell("conversation.item.truncate", item_id=item, **place)
                    elif item:
                        await tell("conversation.item.delete", item_id=item)
                case Turn(audio=audio):
                    await idle.wait()
                    await tell("input_audio_buffer.append", audio=b64encode(audio).decode())
                    await tell("input_audio_buffer.commit")
                    await respond()
                case str(key):
                    await idle.wait()
                    content = [{"type": "input_text", "text": f"The caller pressed {key}."}]
                    message = {"type": "message", "role": "user", "content": content}
                    await tell("conversation.item.create", item=message)
                    await respond()

    tasks = [asyncio.create_task(job()) for job in (steer, listen, hear, play)]
    try:
        await next(asyncio.as_completed(tasks))
    finally:
        for task in tasks:
            task.cancel()
        line.close(t)
        await asyncio.gather(*tasks, return_exceptions=True)


async def answer(phone: ServerConnection) -> None:
    if not (phone.request and compare_digest(phone.request.path.encode(), PATH.encode())):
        return await phone.close(1008)
    try:
        _connected, start = await phone.recv(), json.loads(await phone.recv())
        async with connect(URL, additional_headers=HEADERS) as model:
            await converse(phone, model, start["streamSid"])
    except (OSError, WebSocketException) as error:
        print("The call ended:", error, flush=True)


async def main() -> None:
    server = await serve(answer, os.getenv("HOST", "127.0.0.1"), int(os.getenv("PORT", "8080")))
    print("Listening on port", server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(main())
