"""Talk to the agent through your microphone and loudspeaker.

usage: python -m examples.local console
"""

from livekit.agents import AgentServer, JobContext, cli

from .agent import Parrot, build_session

server = AgentServer()


@server.rtc_session()
async def answer(context: JobContext) -> None:
    await build_session().start(Parrot(), room=context.room, record=False)


if __name__ == "__main__":
    cli.run_app(server)
