"""Remakes the bundled encoder: `python -m training`. Run it again to go on after a stop."""

import logging

from polyseme.encoders.senses import FOLDER, SenseEncoder
from polyseme.storage import read_manifest
from training import affinities, calibrate, export, fit
from training.paths import WORK

logging.basicConfig(format="%(asctime)s %(message)s")
logging.getLogger("training").setLevel(logging.INFO)
plain = WORK / "uncalibrated"
export.export(fit.fit().cpu(), plain)
encoder = SenseEncoder(plain)
encoder.arrays = calibrate.calibrated(encoder)
arrays = encoder.arrays | affinities.fitted(encoder, affinities.examples())
export.amend(plain, FOLDER, read_manifest(plain, "encoder"), arrays)
