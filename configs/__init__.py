"""Example configs, robot profiles and mazes that ship with the package."""
