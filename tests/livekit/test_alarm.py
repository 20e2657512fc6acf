import asyncio

from bargein.livekit._alarm import Alarm


async def test_rounding_never_makes_it_ring_early(monkeypatch):
    """On a virtual clock, an early ring would set the same timer again for ever."""
    loop, now, early = asyncio.get_running_loop(), 1234.567, []

    def jump_to(when, callback):
        nonlocal now
        now = when
        callback()

    with monkeypatch.context() as patch:
        patch.setattr(loop, "time", lambda: now)
        patch.setattr(loop, "call_at", jump_to)
        alarm = Alarm(lambda: early.append(alarm.now() < deadline))
        for deadline in (n * 10.01 for n in range(1, 101)):
            alarm.set(deadline)
    assert early == [False] * 100
