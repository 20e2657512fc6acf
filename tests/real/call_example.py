"""Calls the example agent, asks it something, objects to its reply and prints the conversation."""

from . import virtual_time

# isort: split
from examples.local.agent import Parrot, build_session

from .call import Call, Take
from .play_livekit import converse
from .player import stay_offline
from .scenes import Scene

SCENE = Scene(
    name="example",
    kind="objection",
    ask="",
    overlap="When will my parcel arrive? [5] But I will be away all of that week.",
    at=5,  # after the greeting
)


async def main():
    session = await build_session()
    await converse(Call(Take(SCENE, "livekit-python", 0, "bargein")), session, Parrot())
    for message in session.history.messages():
        print(f"{message.role}: {message.text_content}")


stay_offline()
virtual_time.run(main())
