"""The HTTP server: health, metrics and the live page."""
