"""What every request passes through: guards, limits, errors, templates and files."""
