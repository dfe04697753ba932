"""The bridge to hardware: the wire protocol, both of its ends, and the firmware."""
