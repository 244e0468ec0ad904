"""Makes explorer.png: the bundled model, on a corpus of the sentences below."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import polyseme

SENTENCES = """\
The shepherd carried a newborn lamb down from the hill before the snow came.
We ordered the grilled lamb with rosemary and a dish of white beans.
Two lambs had squeezed under the gate and were grazing beside the lane.
Brown the minced lamb in a wide pan, then stir in the onions.
All night the ewe called for her lamb across the flooded meadow.
My grandmother served roast lamb on the first Sunday of spring.
A fox will take a young lamb if the flock is left out in April.
Leftover slices of cold lamb make a good sandwich with mustard.
"""

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    Path(folder, "notes.txt").write_text(SENTENCES.replace("\n", "\n\n"))
    polyseme.build_index(Path(folder, "notes.txt"), Path(folder, "notes"))
    command = [sys.executable, "-m", "polyseme", "serve", "--port=0", "--index=notes"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            site = re.search(r"http://\S+", server.stderr.readline())[0]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1240, "height": 1200})
            page.goto(f"{site}word/lamb?tagger=neural", timeout=0)
            page.wait_for_selector("[data-drawn]")
            card = page.locator("#concordance").bounding_box()
            clip = {"x": 0, "y": 0, "width": 1240, "height": card["y"] + card["height"] + 20}
            page.screenshot(path=Path(__file__).with_name("explorer.png"), clip=clip)
        finally:
            server.kill()
