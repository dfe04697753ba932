"""A contest: its rules, and a mouse that plays by them. See docs/race.md."""
