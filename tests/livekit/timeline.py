"""What the caller heard and the application saw on one call, and what a script may expect of it."""

import itertools
import json
import re
from dataclasses import dataclass

INAUDIBLE = 0.05  # a sound or a gap shorter than this goes unnoticed


@dataclass
class Sound:
    """An unbroken stretch of one speech, and how it ended: `quiet`, `cut`, `played` or not yet."""

    speech: str
    start: float
    end: float
    ending: str | None = None


class Timeline:
    def __init__(self, printed, gateway, folder):
        self.gateway, self.folder = gateway, folder
        self.actions = printed["actions"]
        self.crashes = [e["message"] for e in printed["events"] if e["event"] == "crash"]
        # Closing cuts and resumes the output, which is no part of the call.
        kinds = [event["event"] for event in printed["events"]]
        self.events = printed["events"][: kinds.index("hang_up") + 1] if "hang_up" in kinds else []

    def of(self, *kinds):
        return [event for event in self.events if event["event"] in kinds]

    def all(self, kind, field):
        return [event[field] for event in self.of(kind)]

    def sounds(self):
        sounds, hang_up = [], self.events[-1]["t"]
        for event in self.of("sound", "quiet", "cut", "played"):
            t, kind, speech = event["t"], event["event"], event["speech"]
            last = sounds[-1] if sounds and sounds[-1].speech == speech else None
            just_stopped = last and last.ending == "quiet" and t - last.end < INAUDIBLE
            if kind == "sound" and just_stopped:
                last.end, last.ending = hang_up, None
            elif kind == "sound":
                sounds.append(Sound(speech, t, hang_up))
            elif just_stopped or (last and last.ending is None):
                last.end, last.ending = t, kind
            elif last:
                sounds.append(Sound(speech, t, t, kind))  # it ended during a pause
        return sounds

    def heard(self):
        words = {"quiet": "paused", None: "playing"}
        return [f"{s.speech} {words.get(s.ending, s.ending)}" for s in self.sounds()]

    def seconds_in_wrong_state(self):
        """How long the state said `speaking` in a pause, or something else over a sound."""
        sounds, wrong = self.sounds(), 0
        for state, following in itertools.pairwise([*self.of("agent"), self.events[-1]]):
            start, end = state["t"], following["t"]
            audible = sum(max(0, min(end, s.end) - max(start, s.start)) for s in sounds)
            wrong += end - start - audible if state["state"] == "speaking" else audible
        return wrong

    def observed(self):
        """The facts that a script's `expect` can state."""
        stops = [sound.end for sound in self.sounds() if sound.ending in ("quiet", "cut")]
        resumes = [b.start for a, b in itertools.pairwise(self.sounds()) if a.ending == "quiet"]
        logged = [list(map(json.loads, log.read_bytes().splitlines())) for log in self.logs()]
        lines = list(itertools.chain(*logged))
        return {
            "heard": self.heard(),
            "stops_at": stops[0] if stops else None,
            "resumes_at": resumes[0] if resumes else None,
            "turns": self.all("turn", "text"),
            "turn_began_at": next((turn.get("began") for turn in self.of("turn")), None),
            "evidence": [[e.get("confidence"), e.get("speaker")] for e in lines if "is_final" in e],
            "captions": self.all("caption", "text"),
            "captioned_at": self.all("caption", "t")[0] if self.of("caption") else None,
            "history": [e["speech"] + "..." * e["interrupted"] for e in self.of("said")],
            "false_interruptions": len(self.of("false_interruption")),
            "overlaps": self.all("overlap", "kind"),
            "overlap_began_at": self.all("overlap", "began")[0] if self.of("overlap") else None,
            "overlap_probabilities": self.all("overlap", "probability"),
            "overlap_has_audio": [samples > 0 for samples in self.all("overlap", "samples")],
            "metrics": [[e["provider"], *e["counts"]] for e in self.of("metrics")],
            "spans": self.all("span", "value"),
            "decisions": [
                f"{action['type']} {action['reason']}"
                for action in self.actions
                if action["type"] in ("pause", "resume", "interrupt")
            ],
            "fallbacks": [a["active"] for a in self.actions if a["type"] == "fallback"],
            "dropped": [a["reason"] for a in self.actions if a["type"] == "drop"],
            "realtime": self.all("realtime", "did"),
            "model_heard": sum(self.all("model_heard", "seconds")),
            "truncated_at": next(iter(self.all("truncate", "seconds")), None),
            "model_calls": len(self.of("model")),
            "llm_requests": len(self.of("llm")),
            "frames_kept": sum(self.all("audio_kept", "frames")),
            "windows_kept": sum(self.all("audio_kept", "windows")),
            "connections": len(self.gateway.tokens),
            "errors": [message.split(";")[0] for message in self.all("error", "message")],
            "advice": re.findall("bargein has ([^,;]*)", ";".join(self.all("warning", "message"))),
            "has_interims": all(log[0]["config"].get("has_interims", True) for log in logged),
            "agent_text": "".join(e["text"] for e in lines if e.get("type") == "agent_text"),
            "active": self.events[-1]["active"],
            "logs": len(self.logs()),
        }

    def logs(self):
        return sorted(self.folder.glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)
