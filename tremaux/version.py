__version__ = "0.3.0"
EARLIER_RELEASES = ("0.1.0",)
