"""The agent: pure logic that does no I/O and imports nothing else of ours."""
