"""Plain values: groups, cases, tasks and requests. Nothing here does any input or output."""
