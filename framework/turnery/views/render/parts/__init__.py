"""Template helpers for larger parts of a board. docs/board-parts.md describes them."""
