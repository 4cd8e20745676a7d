"""The models. These files travel inside checkpoints, so they import only torch, transformers and each other."""
