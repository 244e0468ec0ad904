"""Where training reads and writes."""

import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
LABELS = ROOT / "training" / "labels"
WORK = Path(os.environ.get("POLYSEME_WORK", ROOT / "build" / "training"))
WORDNET = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
