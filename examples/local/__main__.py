"""Talk to the agent through your microphone and loudspeaker.

usage: python -m examples.local console
"""

from livekit.agents import AgentServer, JobContext, cli

from .agent import Parrot, build_session

server = AgentServer(host="127.0.0.1")  # for its health check


@server.rtc_session()
async def answer(context: JobContext) -> None:
    session = await build_session()
    await session.start(Parrot(), room=context.room, record=False)


if __name__ == "__main__":
    cli.run_app(server)
