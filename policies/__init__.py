"""Assessment, history and policy to decision."""
