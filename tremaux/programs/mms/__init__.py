"""Both roles of the mms simulator's protocol: host to its programs, and client.

See docs/reference/mms.md.
"""
