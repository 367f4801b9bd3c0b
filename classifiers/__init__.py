"""Text to assessment: normaliser, lexicon, models, severity and cache."""

import os

# Otherwise importing onnxruntime makes a device id and queues an event for upload.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
