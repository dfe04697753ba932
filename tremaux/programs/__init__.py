"""What can drive a robot: explorers and mms programs."""
