"""As play.py, through the worked host in examples/python in place of an AgentSession."""

import asyncio
import json
import runpy
import sys
import time
from pathlib import Path

import aiohttp
import numpy as np
import steady_loop
from devices import FRAME_MS, Microphone, rms
from models import VOICE_RATE, classifier
from observer import note_action
from script import ANSWER, Call

from bargein import Action, Session
from bargein.aio import Driver

FOLDER, GATEWAY = Path(sys.argv[1]), sys.argv[2]
EXAMPLE = runpy.run_path(Path(__file__).parents[3] / "examples/python/framework.py")


class Speaker:
    def __init__(self, call):
        self.call, self.speech, self.until = call, None, None

    def play(self, audio, rate):
        self.call.begin()
        self.note_quiet()
        if self.until is None:
            self.speech = self.speech or self.call.steps[np.frombuffer(audio, np.int16)[0] - 1]
            self.call.note("sound", speech=self.speech["name"])
        self.until = (self.until or time.time()) + len(audio) / 2 / rate

    def note_quiet(self):
        if self.until and self.until <= time.time():
            self.call.note("quiet", speech=self.speech["name"], t=self.until)
            self.until = None

    async def finish(self, is_cut):
        await asyncio.sleep((self.until or 0) - time.time() + 0.001)
        self.note_quiet()
        if self.speech:
            self.call.note("cut" if is_cut else "played", speech=self.speech["name"])
        self.speech = None


class Observed(Driver):
    async def __aiter__(self):
        async for reply in super().__aiter__():
            if isinstance(reply, Action):
                note_action(self.call, reply)
            yield reply


def say(call, host, step):
    audio = np.full(round(step["say"] * VOICE_RATE), call.steps.index(step) + 1, np.int16)
    text = step.get("text", step["name"])
    host.say(EXAMPLE["Speech"](audio, VOICE_RATE, text, step.get("interruptible", True)))


def apply(change, call, host):
    if "configure" in change:
        host.send(Session.configure, **change["configure"])
    if "uninterruptible" in change:
        host.send(Session.set_interruptible, host.number, False)
    if "expect_answer" in change:
        host.send(Session.expect_answer, host.number)
    if "interrupt" in change:
        host.interrupt()
    if "say" in change:
        say(call, host, next(step for step in call.steps if step["name"] == change["say"]))


async def listen(call, host):
    is_speaking, voiced, unvoiced = False, 0, 0
    changes = list(call.script.get("changes", []))
    async for frame in Microphone(call):
        host.driver.push_audio(frame.data, frame.sample_rate, frame.num_channels)
        voiced, unvoiced = (
            (voiced + FRAME_MS, 0) if rms(frame.data) > 500 else (0, unvoiced + FRAME_MS)
        )
        if not is_speaking and voiced >= 50:
            is_speaking = True
            host.on_speech_start(voiced)
        elif is_speaking and unvoiced >= 1000 * call.script.get("vad_silence", 0.25):
            is_speaking = False
            host.on_speech_end(unvoiced)
        elif is_speaking and FRAME_MS in (voiced, unvoiced):
            host.on_voice(voiced > 0)
        while call.transcripts and call.transcripts[0]["at"] <= call.now():
            line = call.transcripts.pop(0)
            text = line.get("final", line.get("interim")) * line.get("times", 1)
            end_ms = host.driver.from_wall_clock(call.zero + line["span"][1])
            language = call.script.get("language", "en")
            host.on_transcript(text, "final" in line, end_ms=end_ms, language=language)
        while changes and changes[0]["at"] <= call.now():
            apply(changes.pop(0), call, host)
        if call.now() >= call.script["seconds"]:
            return


async def run(call, http):
    def on_event(name, it):
        if name == "user_turn":
            call.note("turn", text=it)
            say(call, host, ANSWER)
        elif name == "agent_state":
            call.note("agent", state=it)
        elif name == "agent_false_interruption":
            call.note("false_interruption")
        elif name == "overlapping_speech":
            began = driver.to_wall_clock(it.start_ms) - call.zero
            sound = {"probability": round(it.probability, 2), "samples": len(it.audio) // 2}
            call.note("overlap", kind=it.kind, began=began, **sound)
        elif name == "error":
            call.note("gateway_error", error=[it.status, it.message, it.retry])

    script = call.script
    url = f"{GATEWAY}/{script.get('gateway', 'healthy')}/{FOLDER.name}/{call.name}/bargein"
    driver = Observed(
        Session(aside=True, **script["settings"]),
        model=classifier(call, script["model"]) if "model" in script else None,
        connect=lambda: http.ws_connect(url, headers={"Authorization": "Bearer token"}),
    )
    driver.call, speaker = call, Speaker(call)
    host = EXAMPLE["Conversation"](driver, speaker, on_event)
    async with driver:
        driver.send(Session.describe, **script["setup"])
        running = asyncio.create_task(host.run())
        # It has this long to reach the gateway.
        asyncio.get_running_loop().call_later(1.5, say, call, host, call.steps[0])
        await listen(call, host)
        speaker.note_quiet()
        call.note("hang_up", active=driver.core.is_steering)
        driver.send(Session.clear)
    await running


async def main():
    scripts = json.loads((FOLDER / "calls.json").read_text("utf-8"))
    calls = [Call(name, script) for name, script in scripts.items()]
    async with aiohttp.ClientSession() as http:
        await asyncio.gather(*(run(call, http) for call in calls))
    timelines = {call.name: call.timeline() for call in calls}
    (FOLDER / "timelines.json").write_text(json.dumps(timelines))


steady_loop.run(main())
