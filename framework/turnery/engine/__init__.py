"""The rules layer. It does no I/O and knows nothing of pages, sockets or databases."""
