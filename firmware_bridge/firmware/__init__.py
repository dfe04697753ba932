"""What is flashed. `tremaux.firmware_bridge.export` writes it out for one robot."""
