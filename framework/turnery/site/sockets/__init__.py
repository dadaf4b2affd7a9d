"""Socket.IO: the live way into a table."""
