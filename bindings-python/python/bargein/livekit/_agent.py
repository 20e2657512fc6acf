"""What is changed on the application's own objects while one of its agents is on the call."""

from __future__ import annotations

from collections.abc import AsyncIterable, AsyncIterator, Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from livekit.agents import AgentSession

from ._hooks import wrap

if TYPE_CHECKING:
    from ._private import Activity

_DISCARD = "discard_audio_if_uninterruptible"


def borrow(
    session: AgentSession[Any], activity: Activity, on_text: Callable[[str], None]
) -> ExitStack:
    """Taps the agent's text and applies its options. Closing the result undoes both."""
    undo, agent = ExitStack(), activity.agent
    undo.callback(setattr, agent, "transcription_node", agent.transcription_node)

    async def tap(text: AsyncIterable[str]) -> AsyncIterator[str]:
        async for piece in text:
            on_text(piece)
            yield piece

    @wrap(agent, "transcription_node")
    def _(node: Callable[..., object], text: AsyncIterable[str], model_settings: object) -> object:
        return node(tap(text), model_settings)

    # The framework applies this option itself, but reads only the session's value.
    if _DISCARD in activity.overrides:
        options: Any = session.options.interruption
        undo.callback(options.update, {_DISCARD: options[_DISCARD]})
        options[_DISCARD] = activity.overrides[_DISCARD]
    return undo
