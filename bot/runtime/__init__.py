"""The running service: a runner for each platform, housekeeping and monitoring."""
