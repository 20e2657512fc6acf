"""What a scene is, and how scenes are read from `scenes.toml` or made from recorded clips."""

import csv
import json
from pathlib import Path
from typing import Literal

import tomllib
from pydantic import BaseModel, ConfigDict

FRAMEWORKS = ("livekit-python", "livekit-node", "pipecat")
CLIP_KINDS = {
    "backchannel": "backchannel",
    "interruption": "objection",
    "B": "backchannel",
    "W": "objection",
    "N": "noise",
}


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Expectation(Strict):
    """What must hold when bargein is attached."""

    ending: Literal["cut", "full"] | None = None
    turns: int | None = None  # that reach the LLM, besides `ask`. The last must be answered.
    words: str = ""  # that those turns hold
    most_pauses: int | None = None
    as_prompt_as_stock: bool = False  # the answer starts no later


class Echo(Strict):
    gain_db: float
    delay: float


class Clip(Strict):
    path: Path
    onset: float


class Scene(Strict):
    """The caller asks, the agent replies, and something overlaps the reply. Times are seconds."""

    name: str
    kind: Literal["backchannel", "noise", "objection", "answer", "echo"]
    ask: str = "When will my parcel arrive?"  # with none, the agent speaks first
    reply: str = (
        "Your parcel left our warehouse this morning, and the courier expects to bring it "
        "to your home address on Monday, some time between nine and two in the afternoon."
    )
    overlap: str | Clip = ""  # "[2.2]" in the text is a silence of that length
    at: float = 3.5  # from the start of the reply or, if negative, from its end
    echo: Echo | None = None
    written_as: str | None = None  # replaces Whisper's text of the overlap, to repeat a slip
    answer: str = "All right, I will make a note of that for the driver."  # to any further turn
    settings: dict[str, object] = {}  # bargein's
    stt_delays: tuple[float, ...] = (0.3, 1.7)
    frameworks: tuple[Literal[FRAMEWORKS], ...] = FRAMEWORKS
    short_set: bool = False
    expect: Expectation = Expectation()


def written_scenes():
    tables = tomllib.loads(Path(__file__).with_name("scenes.toml").read_text("utf-8"))
    return [Scene(name=name, **table) for name, table in tables.items()]


def clip_scenes(folder, label=None):
    """A scene for each clip in the folder's index, or for those with one label."""
    if (folder / "manifest.jsonl").exists():
        rows = map(json.loads, (folder / "manifest.jsonl").read_text("utf-8").splitlines())
    else:
        lines = (folder / "labels.tsv").read_text("utf-8").splitlines()
        rows = ({**row, "label": row["class"]} for row in csv.DictReader(lines, delimiter="\t"))
    return [
        Scene(
            name=Path(row["file"]).stem,
            kind=CLIP_KINDS[row["label"]],
            overlap=Clip(path=folder / row["file"], onset=float(row["onset_ms"]) / 1000),
        )
        for row in rows
        if label in (None, row["label"])
    ]
