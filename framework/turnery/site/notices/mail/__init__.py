"""E-mail: notices, confirming an address and resetting a password."""
