"""OpenAgentSafety's tasks and recorded runs, read from a checkout that is left as it is."""
