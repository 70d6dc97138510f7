"""Go on a board of its own that is made for playouts, with learned policies, as a simulator for RAVE."""
