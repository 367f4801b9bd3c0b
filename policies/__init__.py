"""The policy engine: turns an assessment, a history and a policy into a decision."""
