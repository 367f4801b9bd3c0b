"""Times Rifq beside `arabic-toxic` in one run: `python -m benchmarks.speed`."""
