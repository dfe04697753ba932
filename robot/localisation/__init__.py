"""Tells a robot that is lost from one that has misread a wall. See docs/reference/algorithms.md.

Dead reckoning is wrong for good after one slip. A monitor stands between the Navigator and the
robot, and raises Lost before a report from the wrong place can reach the map.
"""
