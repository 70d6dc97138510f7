"""The tower on a SPIKE Prime or Robot Inventor hub with the Pybricks firmware."""
