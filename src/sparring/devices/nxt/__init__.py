"""The tower on a LEGO NXT brick."""
