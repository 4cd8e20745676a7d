"""One Accelerate loop for every model."""
