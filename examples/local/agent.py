"""The agent. Its ears and voice are real. Its replies are a script, long enough to talk over."""

import asyncio

from livekit.agents import Agent, AgentSession, inference

from bargein.livekit import attach

from .models import Piper, Whisper
from .plugins import PiperTTS, ScriptedLLM, WhisperSTT

GREETING = "Hello. Say anything, and then try talking over my reply."
INVITATION = (
    "Now I will keep talking for a while. If you only agree with me, or cough, I will carry on. "
    "If you object or ask me something, I will stop and tell you what I heard."
)


def respond(turns: list[str]) -> str:
    return f"I heard: {turns[-1]} {INVITATION}"


class Parrot(Agent):
    def __init__(self) -> None:
        super().__init__(instructions="")

    async def on_enter(self) -> None:
        self.session.say(GREETING)


async def build_session() -> AgentSession[None]:
    # The first run downloads the models, which must not block the event loop.
    whisper, piper = await asyncio.to_thread(Whisper), await asyncio.to_thread(Piper)
    session: AgentSession[None] = AgentSession(
        vad=inference.VAD(model="silero"),
        stt=WhisperSTT(whisper.transcribe),
        llm=ScriptedLLM(respond),
        tts=PiperTTS(piper.speak),
        # Left to choose, a development run would prefer the turn detector in LiveKit's cloud.
        turn_handling={"turn_detection": inference.TurnDetector(version="v1-mini")},
    )
    handle = attach(session, classifier="builtin")  # not the one in LiveKit's cloud
    handle.on_action(lambda action: print(f"{action.type}: {action.reason}"))
    return session
