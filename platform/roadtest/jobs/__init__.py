"""Planning jobs, and carrying them out."""
