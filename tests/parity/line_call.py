import sys
from pathlib import Path

from bargein import Line, Playout

folder = Path(sys.argv[1])
tts, caller, audio = (folder / "tts").read_bytes(), (folder / "caller").read_bytes(), bytearray()

line = Line(8000, duck_db=12, sensitivity=0.75, ears=False, record=folder / "python-log")
playout = Playout(8000, "mulaw", duck_db=12)
for start in range(0, len(tts), 9999):
    line.say(0, 1, tts[start : start + 9999], 24_000, "And so on.")
    playout.say(1, tts[start : start + 9999], 24_000)
line.finish(0, 1)
for start in range(0, len(caller), 320):
    t = start / 16 + 20
    if t == 10_000:
        line.configure(t, has_stt=False)
    actions = line.hear(t, caller[start : start + 320])
    frame, more = line.play(t)
    for action in actions + more:
        heard = f" {action.heard_ms:.0f} {action.heard_text}" if action.type == "interrupt" else ""
        print(f"{action.t:.0f} {action.type} {action.reason}{heard}")
        audio += action.audio if action.type == "turn" else b""
    audio += frame
line.close(t)

for text, start_ms in [("One", 0), ("two", 400), ("three", 1100)]:
    playout.word(1, text, start_ms)
playout.finish(1)
audio += playout.play(500)[0]
playout.pause()
audio += playout.play(500)[0]
back_ms = playout.resume()
playout.duck(True)
audio += playout.play(1000)[0]
heard = playout.cut()
print(f"{back_ms:.0f} {heard.ms:.0f} {heard.text}")
audio += playout.play(500)[0]

(folder / "python-audio").write_bytes(audio)
