"""Live cameras: their set-up, their threads, and where their events go."""
