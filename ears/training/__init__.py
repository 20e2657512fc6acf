"""Trains the model that the `ears` crate bundles."""
