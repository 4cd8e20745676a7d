"""Reading and writing users' files; mining pairs and exemplars."""
