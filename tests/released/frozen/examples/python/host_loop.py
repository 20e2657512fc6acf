"""The whole host loop, on a scripted call: pass in events, carry out actions, keep one timer."""

import bargein

FRAME_MS = 20
SILENCE = bytes(24_000 * 2 * FRAME_MS // 1000)

# What the VAD and the speech-to-text service report, and when.
ONSETS = {1500, 4000, 9000}
ENDS = {1800, 5000, 9500}
WORDS = {2000: "Mm-hm.", 9400: "Not Monday."}


def carry_out(actions: list[bargein.Action]) -> None:
    for action in actions:
        match action:
            case bargein.Pause():
                todo = "pause the audio"
            case bargein.Resume():
                todo = "play on"
            case bargein.Interrupt():
                todo = "discard the audio"
            case bargein.Release(transcript=id):
                todo = f"pass on '{WORDS[id]}'"
            case bargein.Drop(transcript=id):
                todo = f"forget '{WORDS[id]}'"
            case _:
                continue
        print(f"{todo} at {action.t:.0f} ms ({action.reason})")


engine = bargein.Engine()
carry_out(engine.playout_start(0, speech=1))

# A live host reads `t` from `time.monotonic() * 1000`.
for t in range(FRAME_MS, 12_000, FRAME_MS):
    # It also sets one timer for this deadline, in case no event comes first.
    deadline = engine.next_deadline()
    if deadline is not None and deadline <= t:
        carry_out(engine.tick(deadline))

    carry_out(engine.push_audio(t, SILENCE, 24_000))
    if t in ONSETS:
        carry_out(engine.user_start(t))
    if t in ENDS:
        carry_out(engine.user_end(t))
    if t in WORDS:
        carry_out(engine.transcript(t, id=t, text=WORDS[t], is_final=True))

carry_out(engine.close(12_000))
