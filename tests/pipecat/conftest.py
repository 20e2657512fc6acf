import sys
from pathlib import Path

# The tests drive the example's scripted services.
sys.path.insert(0, str(Path(__file__).parents[2] / "examples" / "pipecat"))
