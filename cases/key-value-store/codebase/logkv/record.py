"""Records, and the bytes that stand for them in a segment.

    header checksum  4    CRC-32 of the other 20 bytes of the header
    body checksum    4    CRC-32 of the key and the value
    kind             1
    place            1
    key length       2
    value length     4
    deadline         8    a float, which is infinite for "never"
    key, value

The header has a checksum of its own so that a damaged length cannot pass for a short file.
"""

import struct
from dataclasses import dataclass
from enum import IntEnum
from zlib import crc32

from logkv.errors import CorruptionError, TruncatedError
from logkv.expiry import NEVER

MAX_KEY = 1024
MAX_VALUE = 16 * 1024 * 1024

_CHECKSUM = struct.Struct("<I")
_FIELDS = struct.Struct("<IBBHId")
HEADER_SIZE = _CHECKSUM.size + _FIELDS.size


class Kind(IntEnum):
    PUT = 1
    DELETE = 2


class Place(IntEnum):
    """Where a record stands in its write."""

    ALONE = 0
    MORE_FOLLOW = 1
    LAST = 2


@dataclass(frozen=True, slots=True)
class Record:
    kind: Kind
    key: str
    value: bytes = b""
    deadline: float = NEVER


def check_key(key: str) -> None:
    if not isinstance(key, str):
        raise TypeError(f"a key must be str, not {type(key).__name__}")
    if not 1 <= len(key.encode()) <= MAX_KEY:
        raise ValueError(f"a key must have 1 to {MAX_KEY} bytes")


def check_value(value: bytes) -> None:
    if not isinstance(value, bytes):
        raise TypeError(f"a value must be bytes, not {type(value).__name__}")
    if len(value) > MAX_VALUE:
        raise ValueError(f"a value must have at most {MAX_VALUE} bytes")


def encode(record: Record, place: Place = Place.ALONE) -> bytes:
    key = record.key.encode()
    body = key + record.value
    fields = _FIELDS.pack(
        crc32(body), record.kind, place, len(key), len(record.value), record.deadline
    )
    return _CHECKSUM.pack(crc32(fields)) + fields + body


def encode_write(records: list[Record]) -> list[bytes]:
    """Encode records that must take effect together."""
    *others, last = records
    encoded = [encode(record, Place.MORE_FOLLOW) for record in others]
    return [*encoded, encode(last, Place.LAST if others else Place.ALONE)]


def decode(data: memoryview, file: str, offset: int) -> tuple[Record, Place, int]:
    """The record at the start of `data`, its place and its length.

    `file` and `offset` say where the data came from, for errors.
    """
    if len(data) < HEADER_SIZE:
        raise TruncatedError(file, offset, "the file ends before the header does")
    fields = data[_CHECKSUM.size : HEADER_SIZE]
    if _CHECKSUM.unpack_from(data)[0] != crc32(fields):
        raise CorruptionError(file, offset, "wrong header checksum")
    checksum, kind, place, key_length, value_length, deadline = _FIELDS.unpack(fields)
    length = HEADER_SIZE + key_length + value_length
    if len(data) < length:
        raise TruncatedError(file, offset, "the file ends before the record does")
    body = bytes(data[HEADER_SIZE:length])
    if checksum != crc32(body):
        raise CorruptionError(file, offset, "wrong body checksum")
    record = Record(Kind(kind), body[:key_length].decode(), body[key_length:], deadline)
    return record, Place(place), length
