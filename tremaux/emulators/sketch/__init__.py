"""What the processors of compiled code share: finding, caching and running a sketch."""
