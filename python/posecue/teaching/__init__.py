"""Adds an action to a user's model, from a few repetitions before a camera."""
