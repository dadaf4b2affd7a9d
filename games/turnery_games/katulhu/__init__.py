"""Call of Katulhu, an unofficial version."""
