"""`turnery dev`: one table on this machine, with every seat on one page."""
