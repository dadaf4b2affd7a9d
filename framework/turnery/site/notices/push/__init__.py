"""Web Push, and what makes the site installable."""
