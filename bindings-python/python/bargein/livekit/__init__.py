"""Hands a LiveKit agent's interruption handling to the engine: ``attach(session)``."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from livekit.agents import AgentSession

from bargein import Action, Engine, Settings

from . import _private
from ._call import Call
from ._model import Model
from ._settings import Options

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Attachment", "Model", "attach"]


class Attachment:
    """The engine's hold on one session, as `attach` returns it."""

    def __init__(self, call: Call) -> None:
        self._call = call

    @property
    def active(self) -> bool:
        """Whether the engine is deciding now.

        It is not before the start, after the close, after a failure, or while a realtime model
        or the application takes the turns.
        """
        return self._call.steering

    def on_action(self, listener: Callable[[Action], object]) -> Callable[[], None]:
        """Calls `listener`, sync or async, with each action. Returns a way to stop that."""
        return self._call.listeners.add(listener)

    def configure(self, **settings: Unpack[Settings]) -> None:
        """Changes engine settings for the rest of the session. A refusal changes nothing."""
        options = self._call.options
        Engine(**options.settings).configure(0, **settings)
        options.settings.update(settings)
        self._call.refresh()


def attach(
    session: AgentSession[Any],
    *,
    classifier: str | Model | None = None,
    record: str | os.PathLike[str] | None = None,
    record_audio: bool = False,
    **settings: Any,
) -> Attachment:
    """Lets the engine decide when `session`'s agents pause, resume and stop.

    Call it once, before ``session.start()``.

    Args:
        classifier: The engine setting, or your own model: a sync or async function from a window
            of 16 kHz samples to a probability. By default it follows the agent's configuration.
        record: A folder in which to write the call's log.
        record_audio: Whether to record the caller's audio beside the log.
        settings: Engine settings, which win over the agent's own options.

    Raises:
        RuntimeError: This release of livekit-agents is not supported, or the session is running
            or already attached.
    """
    _private.check_release()
    model = classifier if callable(classifier) else None
    if classifier is not None:
        settings["classifier"] = "external" if model else classifier
    Engine(**settings)  # refuses a bad setting here, and not once a caller is on the line
    call = Call(session, Options(cast(Settings, settings), model, record, record_audio))
    _private.watch_session(session, call)
    return Attachment(call)
