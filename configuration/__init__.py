"""A config for each model, with its presets."""
