"""Turns a job into the text that a store keeps, and back."""

import json
from typing import Any

from .job import Attempt, Job, Outcome, State


def encode(job: Job) -> str:
    return json.dumps(
        {
            "id": job.id,
            "task": job.task,
            "payload": job.payload,
            "due_at": job.due_at,
            "priority": job.priority,
            "expires_at": job.expires_at,
            "group": job.group,
            "key": job.key,
            "state": job.state,
            "attempts": [_encode_attempt(attempt) for attempt in job.attempts],
            "failures": job.failures,
            "reason": job.reason,
        }
    )


def decode(record: str) -> Job:
    fields = json.loads(record)
    attempts = [_decode_attempt(row) for row in fields["attempts"]]
    return Job(
        id=fields["id"],
        task=fields["task"],
        payload=fields["payload"],
        due_at=fields["due_at"],
        priority=fields["priority"],
        expires_at=fields["expires_at"],
        group=fields["group"],
        key=fields["key"],
        state=State(fields["state"]),
        attempts=attempts,
        failures=fields["failures"],
        reason=fields["reason"],
    )


def _encode_attempt(attempt: Attempt) -> list[Any]:
    return [attempt.started_at, attempt.ended_at, attempt.outcome, attempt.error, attempt.permanent]


def _decode_attempt(row: list[Any]) -> Attempt:
    started_at, ended_at, outcome, error, permanent = row
    return Attempt(started_at, ended_at, Outcome(outcome), error, permanent)
