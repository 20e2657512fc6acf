"""The audio that a transport has accepted and the caller has not yet heard."""

import asyncio

from examples.local.models import RATE

from .call import FRAME

BYTES_A_SECOND = 2 * RATE


class SoundQueue:
    def __init__(self):
        self._audio = bytearray()
        self._shrunk = asyncio.Event()

    @property
    def seconds(self):
        return len(self._audio) / BYTES_A_SECOND

    def put(self, audio):
        self._audio += audio

    def take_frame(self):
        frame = bytes(self._audio[: 2 * FRAME])
        del self._audio[: 2 * FRAME]
        self._shrunk.set()
        return frame

    def clear(self):
        self._audio.clear()
        self._shrunk.set()

    async def drain_to(self, seconds):
        while self.seconds > seconds:
            self._shrunk.clear()
            await self._shrunk.wait()
