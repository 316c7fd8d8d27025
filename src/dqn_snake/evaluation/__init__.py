"""Playing agents on the same games, and their figures."""
