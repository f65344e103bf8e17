"""Reading the log of version 1, which has a JSON object for each call."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from logkv.errors import CorruptionError
from logkv.expiry import check_ttl
from logkv.record import check_key, check_value


class Op(StrEnum):
    SET = "set"
    RENEW = "renew"
    DELETE = "del"


@dataclass(frozen=True)
class Call:
    at: float
    op: Op
    key: str
    value: bytes
    ttl: float | None


def read_calls(path: Path) -> Iterator[Call]:
    """The calls in the file, oldest first."""
    offset = 0
    with path.open("rb") as file:
        for line in file:
            if not line.endswith(b"\n"):
                return
            try:
                call = _parse(line)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise CorruptionError(path.name, offset, f"bad line: {error!r}") from error
            yield call
            offset += len(line)


def _parse(line: bytes) -> Call:
    fields = json.loads(line)
    op = Op(fields["op"])
    value = fields["value"].encode() if op is Op.SET else b""
    call = Call(float(fields["at"]), op, fields["key"], value, fields.get("ttl"))
    check_key(call.key)
    check_value(call.value)
    check_ttl(call.ttl)
    return call
