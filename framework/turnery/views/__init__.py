"""What people see of a game: templates, stylesheets, sprites and translations."""
