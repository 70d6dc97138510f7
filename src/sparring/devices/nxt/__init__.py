"""The LEGO NXT tower, which plays sticks with cubes."""
