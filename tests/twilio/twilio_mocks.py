"""Twilio's end of a media stream and a realtime model, each strict where the service is."""

import asyncio
import json
import time
import wave
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path

import numpy as np
from websockets import ConnectionClosed

ROOT = Path(__file__).parents[2]
FRAME = 160
SILENCE = b"\xff"
STREAM = "MZ0123"


def mulaw(samples):
    samples = np.asarray(samples, int)
    magnitude = np.minimum(abs(samples), 32635) + 132
    segment = np.log2(magnitude).astype(int) - 7
    codes = ~((samples < 0) << 7 | segment << 4 | magnitude >> segment + 3 & 15) & 255
    # Mu-law has two zeros, and only this one survives being decoded and encoded.
    return codes.astype(np.uint8).tobytes().replace(b"\x7f", SILENCE)


def example(side, start, end):
    """One side of the example call between two times in seconds, with no silence around it."""
    with wave.open(str(ROOT / "examples/call.wav")) as call:
        both = np.frombuffer(call.readframes(call.getnframes()), np.int16).reshape(-1, 2)
    samples = both[round(start * 8000) : round(end * 8000), ["caller", "agent"].index(side)]
    loud = np.flatnonzero(abs(samples) > 100)
    return mulaw(samples[loud[0] : loud[-1]])


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


class Phone:
    """Sends the caller's audio, or silence, every 20 ms, and keeps what the caller hears."""

    def __init__(self, socket):
        self.socket = socket
        self.unsaid = bytearray()
        self.is_stalled = False
        self.heard = bytearray()
        self.arrivals_ms = []

    async def send(self, event, **fields):
        await self.socket.send(json.dumps({"event": event, "streamSid": STREAM, **fields}))

    async def run(self):
        with suppress(ConnectionClosed):
            await self.socket.send(json.dumps({"event": "connected", "protocol": "Call"}))
            wire = {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1}
            await self.send("start", start={"streamSid": STREAM, "mediaFormat": wire})
            await asyncio.gather(self.talk(), self.listen())

    async def talk(self):
        start, backlog = time.monotonic(), []
        for ms in range(0, 600_000, 20):
            await asyncio.sleep(start + ms / 1000 - time.monotonic())
            frame, self.unsaid[:FRAME] = self.unsaid[:FRAME].ljust(FRAME, SILENCE), b""
            backlog.append({"timestamp": str(ms), "payload": b64encode(frame).decode()})
            while backlog and not self.is_stalled:
                await self.send("media", media={"track": "inbound", **backlog.pop(0)})

    async def listen(self):
        async for text in self.socket:
            message = json.loads(text)
            assert (message["event"], message["streamSid"]) == ("media", STREAM)
            frame = b64decode(message["media"]["payload"], validate=True)
            assert len(frame) == FRAME
            self.heard += frame
            self.arrivals_ms.append(time.monotonic() * 1000)

    async def say(self, audio):
        self.unsaid += audio
        await until(lambda: not self.unsaid)

    async def hears(self, audio):
        await until(lambda: audio in self.heard)

    async def hang_up(self):
        await self.send("stop", stop={})
        await self.socket.close()


class Model:
    """Gives its replies in turn. With `is_slow`, the first response runs until it is cancelled."""

    def __init__(self, socket, replies, is_slow=False):
        self.socket, self.replies, self.is_slow = socket, list(replies), is_slow
        self.received, self.refusals = [], []
        self.is_set_up = self.is_responding = False
        self.buffer = b""
        self.turns = []
        # How long each of its own items is.
        self.items_ms = {}

    @property
    def kinds(self):
        return [message["type"] for message in self.received]

    def only(self, kind):
        [message] = [message for message in self.received if message["type"] == kind]
        return message

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def run(self):
        with suppress(ConnectionClosed):
            await self.send("session.created", session={"type": "realtime"})
            async for text in self.socket:
                self.received.append(json.loads(text))
                if code := await self.take(self.received[-1]):
                    self.refusals.append(code)
                    await self.send("error", error={"type": "invalid_request_error", "code": code})

    async def take(self, message):
        """Returns the code of an error, if it refuses the message."""
        match message:
            case {
                "type": "session.update",
                "session": {
                    "type": "realtime",
                    "audio": {
                        "input": {"format": {"type": "audio/pcmu"}, "turn_detection": None},
                        "output": {"format": {"type": "audio/pcmu"}},
                    },
                },
            }:
                self.is_set_up = True
            case _ if not self.is_set_up:
                return "session_not_set_up"
            case {"type": "input_audio_buffer.append", "audio": audio}:
                self.buffer += b64decode(audio, validate=True)
            case {"type": "input_audio_buffer.commit"}:
                if len(self.buffer) < 800:
                    return "input_audio_buffer_commit_empty"
                self.turns.append(self.buffer)
                self.buffer = b""
            case {"type": "response.create"}:
                if self.is_responding:
                    return "conversation_already_has_active_response"
                await self.respond()
            case {"type": "response.cancel"}:
                if not self.is_responding:
                    return "response_cancel_not_active"
                # Audio that was already on its way, and then a moment before the response is over.
                await self.speak(b"\x80" * 800)
                self.ending = asyncio.create_task(self.end("cancelled", after=0.1))
            case {
                "type": "conversation.item.truncate",
                "item_id": item,
                "content_index": 0,
                "audio_end_ms": int(ms),
            } if 0 < ms <= self.items_ms.get(item, 0):
                self.items_ms[item] = ms
            case {"type": "conversation.item.delete", "item_id": item} if item in self.items_ms:
                del self.items_ms[item]
            case _:
                return "invalid_value"

    async def respond(self):
        self.is_responding, self.item = True, f"item_{self.kinds.count('response.create')}"
        self.items_ms[self.item] = 0
        await self.send("response.created", response={"status": "in_progress"})
        await self.send("response.output_item.added", item={"id": self.item, "type": "message"})
        if audio := self.replies.pop(0):
            for words in ("I have found", " a table."):
                await self.send("response.output_audio_transcript.delta", delta=words)
            # The first piece is long, so that a busy machine leaves no gap in the reply.
            await self.speak(audio[:20_001])
            await self.speak(audio[20_001:])
        if not self.is_slow:
            await self.end("completed")
        self.is_slow = False

    async def speak(self, audio):
        self.items_ms[self.item] += len(audio) / 8
        delta = b64encode(audio).decode()
        await self.send("response.output_audio.delta", item_id=self.item, delta=delta)

    async def end(self, status, after=0):
        await asyncio.sleep(after)
        self.is_responding = False
        await self.send("response.done", response={"status": status})
