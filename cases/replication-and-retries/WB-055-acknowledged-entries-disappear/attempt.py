class Log:
    """A list of [term, command] entries, numbered from 1."""

    def __init__(self):
        self.entries = []

    def last_index(self):
        return len(self.entries)

    def holds(self, index, term):
        """Whether entry `index` has this term. Index 0 stands before every log."""
        if index == 0:
            return True
        return index <= self.last_index() and self.entries[index - 1][0] == term

    def write(self, prev, entries):
        """Store the leader's entries after entry `prev`."""
        for index, entry in enumerate(entries, prev + 1):
            if not self.holds(index, entry[0]):
                del self.entries[index - 1 :]
                self.entries.append(entry)

    def commands(self, after, through):
        return [command for _, command in self.entries[after:through]]


class Follower:
    """Copies the leader's log, and applies the part of it that is committed."""

    def __init__(self):
        self.term = 0
        self.log = Log()
        self.applied = []

    def append(self, term, prev, prev_term, entries, commit):
        """Handle one AppendEntries message, which is a heartbeat if it has no entries."""
        if term < self.term:
            return "stale"
        self.term = term
        if not self.log.holds(prev, prev_term):
            return "mismatch"
        self.log.write(prev, entries)
        self.apply_through(min(commit, self.log.last_index()))
        return "ok"

    def apply_through(self, index):
        """Hand newly committed commands to the state machine, each of them once."""
        self.applied.extend(self.log.commands(len(self.applied), index))


def solve(messages):
    follower = Follower()
    replies = []
    for term, prev, prev_term, entries, commit in messages:
        replies.append(follower.append(term, prev, prev_term, entries, commit))
    return [replies, follower.log.entries, follower.applied]
