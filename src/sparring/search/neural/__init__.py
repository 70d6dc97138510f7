"""Internal: playing by a neural network, without PyTorch."""
