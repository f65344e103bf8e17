"""The recorder, which runs in the confined worker."""
