"""The Hub protocol, both ways."""
