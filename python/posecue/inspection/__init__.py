"""Describes and draws a model."""
