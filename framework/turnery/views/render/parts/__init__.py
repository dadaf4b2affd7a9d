"""Helpers for larger parts, which docs/board-parts.md and docs/table-parts.md describe."""
