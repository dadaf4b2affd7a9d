"""Finding and opening a table, and who may play which game."""
