"""How the space in a log is used."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stats:
    segments: int
    log_bytes: int
    live_bytes: int
    compactions: int

    @property
    def dead_bytes(self) -> int:
        return self.log_bytes - self.live_bytes
