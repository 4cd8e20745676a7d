"""Words, trees, case and spacing."""
