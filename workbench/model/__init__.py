"""Cases, snapshots and reports, as plain values. Nothing here reads or writes a file."""
