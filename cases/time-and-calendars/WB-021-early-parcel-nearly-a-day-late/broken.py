from datetime import datetime


def delay_minutes(promised, delivered):
    gap = datetime.fromisoformat(delivered) - datetime.fromisoformat(promised)
    return gap.seconds // 60


def solve(promised, delivered):
    delay = delay_minutes(promised, delivered)
    if delay == 0:
        return "on time"
    hours, minutes = divmod(abs(delay), 60)
    side = "late" if delay > 0 else "early"
    return f"{hours}h {minutes}m {side}"
