"""An agent that talks on through "mm-hm" and stops for a question. It needs no keys.

usage: python examples/livekit/agent.py
"""

import asyncio

from livekit.agents import Agent, AgentSession
from offline import Loudspeaker, ScriptedCaller, silence

from bargein.livekit import attach


async def main() -> None:
    caller = ScriptedCaller({0.5: "mm-hm", 2.5: "which Tuesday"})
    session: AgentSession[None] = AgentSession(
        stt=caller, vad=None, turn_handling={"turn_detection": "stt"}, aec_warmup_duration=0
    )
    session.output.audio = Loudspeaker()

    handle = attach(session)
    handle.on_action(lambda action: print(f"{action.type}: {action.reason}"))

    await session.start(Agent(instructions=""))
    speech = await session.say("Your parcel arrives on Tuesday, between...", audio=silence(30))
    print(f"interrupted: {speech.interrupted}")
    await session.aclose()


asyncio.run(main())
