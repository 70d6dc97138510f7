"""The LEGO tower, which plays sticks with cubes, whether an NXT brick or a Pybricks hub works it."""
