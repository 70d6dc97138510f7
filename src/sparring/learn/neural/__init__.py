"""The learners that train a neural network. Only `trainer` and `losses` import PyTorch."""
