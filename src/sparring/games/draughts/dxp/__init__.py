"""The DamExchange protocol (DXP) for international draughts, both ways."""
