"""Agent-SafetyBench: its cases, its prompts and its result files."""
