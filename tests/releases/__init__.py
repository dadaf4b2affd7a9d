"""Sites stored by earlier releases, one numbered folder each, which every later one must open."""
