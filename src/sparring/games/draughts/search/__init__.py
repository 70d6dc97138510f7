"""The engine's board for draughts, and the proofs under the draw rules."""
