"""Where someone is heading, which tells whether a later match may be them."""

from dataclasses import dataclass

Place = tuple[complex, float]
"""The neck as x + iy, and the torso's length, in working pixels."""

# A velocity is an average over about this long.
VELOCITY_SECONDS = 0.5
_NEAR_TORSOS = 1.0


@dataclass(slots=True)
class Course:
    time: float  # when they were last seen
    neck: complex
    torso: float
    velocity: complex  # of the neck

    def stray(self, time: float, neck: complex, torso: float) -> float:
        """From where they are expected, in torsos."""
        expected = self.neck + self.velocity * max(time - self.time, 0)
        return abs(neck - expected) / max(torso, self.torso)

    def reach(self, time: float, spread_per_second: float) -> float:
        """How many torsos they may have strayed by then."""
        return _NEAR_TORSOS + spread_per_second * (time - self.time)

    def move(self, time: float, neck: complex, torso: float, least_weight: float = 0.0) -> None:
        """To a later place. The way there has at least `least_weight` in the new velocity."""
        seconds = time - self.time
        weight = max(min(seconds / VELOCITY_SECONDS, 1), least_weight)
        self.velocity += ((neck - self.neck) / seconds - self.velocity) * weight
        self.time, self.neck, self.torso = time, neck, torso
