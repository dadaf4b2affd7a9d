"""Who people are: logins, names, preferences, and their pages."""
