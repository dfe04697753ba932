"""A contest: its rules, and a mouse that plays by them. See docs/reference/race.md."""
