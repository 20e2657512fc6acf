"""The agent. Its ears and voice are real. Its replies are a script, long enough to talk over."""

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


def build_session() -> AgentSession[None]:
    session: AgentSession[None] = AgentSession(
        vad=inference.VAD(model="silero"),
        stt=WhisperSTT(Whisper().transcribe),
        llm=ScriptedLLM(respond),
        tts=PiperTTS(Piper().speak),
        # Left to choose, a development run would prefer the turn detector in LiveKit's cloud.
        turn_handling={"turn_detection": inference.TurnDetector(version="v1-mini")},
    )
    handle = attach(session, classifier="builtin")  # not the one in LiveKit's cloud
    handle.on_action(lambda action: print(f"{action.type}: {action.reason}"))
    return session
