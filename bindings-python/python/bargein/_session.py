"""One method for each of a session's own events, in the order of the core's table."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Literal, final

from bargein._engine import EngineEvents
from bargein._settings import Settings
from bargein.commands import Reply

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


@final
class Session(EngineEvents[Reply]):
    """An engine, and the bookkeeping between it and a framework.

    A `speech` is any number that the host knows it by. Each event returns the commands to carry
    out, and then the engine's actions, which only say why. With `aside`, it only keeps track until
    `take_over`. A `record` folder that cannot be written is logged, and the call goes on.
    """

    __slots__ = ()

    def __new__(
        cls,
        *,
        aside: bool = False,
        record: str | PathLike[str] | None = None,
        record_audio: bool = False,
        **settings: Unpack[Settings],
    ) -> Self:
        return super().__new__(
            cls, "session_aside" if aside else "session", settings, record, record_audio
        )

    @property
    def is_steering(self) -> bool:
        """Whether the session is deciding now."""
        return self._is_steering()

    def describe(
        self,
        t_ms: float,
        turn_taker: Literal["application", "model"] | None = None,
        link: Literal["model", "gateway"] | None = None,
        lacks_vad: bool = False,
        vad_start_ms: float | None = None,
        any_sound_interrupts: bool = False,
        interruptions_off: bool = False,
        model_listens: bool = False,
        turns_need_voice: bool = False,
        commits_late: bool = False,
        is_starting: bool = False,
        vad_ends_late: bool = False,
    ) -> list[Reply]:
        """Says how the agent is put together now. `docs/reference.md` explains each field.

        The session fills in the settings that the host has not chosen, and takes over or, if there
        is a `turn_taker`, stands aside.
        """
        return self._send(
            "describe",
            t_ms,
            turn_taker,
            link,
            lacks_vad,
            vad_start_ms,
            any_sound_interrupts,
            interruptions_off,
            model_listens,
            turns_need_voice,
            commits_late,
            is_starting,
            vad_ends_late,
        )

    def take_over(
        self, t_ms: float, link: Literal["model", "gateway"] | None = None
    ) -> list[Reply]:
        """The session decides from now on.

        `link` says how to reach an external classifier. With none, the host answers the classify
        actions itself.
        """
        return self._send("take_over", t_ms, link)

    def stand_aside(self, t_ms: float) -> list[Reply]:
        """Someone else takes the turns. Any pause is lifted, and all text is delivered."""
        return self._send("stand_aside", t_ms)

    def speech_cut(self, t_ms: float, speech: int) -> list[Reply]:
        """The host itself has interrupted the speech, and is discarding its audio."""
        return self._send("speech_cut", t_ms, speech)

    def speech_stall(self, t_ms: float, speech: int) -> list[Reply]:
        """The host cannot tell whether more of the speech will come than it already has.

        An `end_speech` follows a second after the last of these, unless a step begins.
        """
        return self._send("speech_stall", t_ms, speech)

    def turn_offer(self, t_ms: float) -> list[Reply]:
        """The host is about to accept the caller's turn, unless a `refuse_turn` comes back."""
        return self._send("turn_offer", t_ms)

    def model_text(self, t_ms: float, id: int, text: str) -> list[Reply]:
        """What a speech-to-speech model has written down of the caller.

        The model has had those words, so the host need not keep them.
        """
        return self._send("model_text", t_ms, id, text)

    def stt_clock(self, t_ms: float, start_ms: float | None = None) -> list[Reply]:
        """From now on `end_ms` counts the audio that the STT has received since `start_ms`.

        With none, it is on the host's clock again.
        """
        return self._send("stt_clock", t_ms, start_ms)

    def stt_segment(self, t_ms: float, is_overtaken: bool) -> list[Reply]:
        """The next transcript is of the last utterance that ended, from an STT with no timestamps.

        With `is_overtaken` the caller has spoken again since, so it is of the one before.
        """
        return self._send("stt_segment", t_ms, is_overtaken)

    def model_result(
        self,
        t_ms: float,
        request: int,
        probability: float | None = None,
        error: str | None = None,
        blocked_ms: float = 0,
    ) -> list[Reply]:
        """The model's answer to an `ask`, or its `error`.

        `blocked_ms` is how long the model held up the thread that carries the call.
        """
        return self._send("model_result", t_ms, request, probability, error, blocked_ms)

    def socket_opened(self, t_ms: float, connection: int) -> list[Reply]:
        """The WebSocket handshake with the gateway succeeded."""
        return self._send("socket_opened", t_ms, connection)

    def socket_message(self, t_ms: float, connection: int, text: str) -> list[Reply]:
        """A text message came from the gateway."""
        return self._send("socket_message", t_ms, connection, text)

    def socket_sent(self, t_ms: float, connection: int) -> list[Reply]:
        """The socket has taken the last binary message."""
        return self._send("socket_sent", t_ms, connection)

    def socket_closed(self, t_ms: float, connection: int, status: int | None = None) -> list[Reply]:
        """The socket closed or never opened. `status` is the HTTP status of a refusal."""
        return self._send("socket_closed", t_ms, connection, status)
