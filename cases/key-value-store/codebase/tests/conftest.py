import errno

import pytest

from logkv import Disk, Store


class FakeClock:
    def __init__(self):
        self.now = 1000.0

    def __call__(self):
        return self.now


class QuotaDisk(Disk):
    """Once `room` is set, writes that many more bytes and then fails as a full disk does."""

    room = None

    def write(self, file, data):
        if self.room is None:
            return super().write(file, data)
        fits = data[: self.room]
        super().write(file, fits)
        self.room -= len(fits)
        if len(fits) < len(data):
            raise OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def disk():
    return QuotaDisk()


@pytest.fixture
def open_store(tmp_path, clock, disk):
    """Opens the store in tmp_path, after closing the one that it opened before."""
    opened = []

    def open_store(**options):
        if opened:
            opened.pop().close()
        opened.append(Store(tmp_path, clock, **{"disk": disk} | options))
        return opened[0]

    yield open_store
    for store in opened:
        store.close()


@pytest.fixture
def store(open_store):
    return open_store()
