"""The OpenHands agent: the SDK's own loop in the worker, with tools that act in the sandbox."""
