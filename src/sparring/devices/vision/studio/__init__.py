"""Makes pictures of boards that do not exist, for training and testing the readers."""
