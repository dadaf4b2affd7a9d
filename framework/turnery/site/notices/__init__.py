"""The inbox, and push and e-mail for those who are away."""
