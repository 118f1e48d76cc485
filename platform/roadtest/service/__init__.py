"""The service: it takes jobs from callers and schedules, and has its workers run them."""
