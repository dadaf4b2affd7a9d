"""Hearts: a trick-taking game for four."""
