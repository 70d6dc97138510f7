"""Networks that value positions."""
