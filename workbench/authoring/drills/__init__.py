"""Plants a fresh fault in correct code, and makes a case of it."""
