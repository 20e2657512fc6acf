"""What is measured, which is the same for both languages."""

import json
from pathlib import Path

SCENARIO = json.loads((Path(__file__).parents[1] / "scenario.json").read_text("utf-8"))
