"""When work runs: periodic loops, retries and rate limits."""
