"""Text to assessment: normaliser, lexicon, models, severity and cache."""
