"""What tests share: a scripted model behind real HTTP, task folders, PostgreSQL, the command."""
