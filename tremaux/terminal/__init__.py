"""Output for people: drawings and summaries that stay legible when piped or without Unicode."""
