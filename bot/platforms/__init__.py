"""What the core asks of a chat platform, and the adapters that provide it."""
