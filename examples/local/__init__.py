"""A LiveKit agent whose speech models all run on this machine, so that it needs no keys."""
