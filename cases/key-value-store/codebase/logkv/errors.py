"""The errors that the store raises, besides the built-in ones."""


class StoreError(Exception):
    """The base of this package's errors."""


class ClosedError(StoreError):
    """A store was used after it was closed, or a batch after it ended."""


class CorruptionError(StoreError):
    """A file does not hold what was written to it."""

    def __init__(self, file: str, offset: int, problem: str) -> None:
        super().__init__(f"{file}, byte {offset}: {problem}")
        self.file = file
        self.offset = offset


class TruncatedError(CorruptionError):
    """A file ends in the middle of something that starts at `offset`."""
