"""`turnery playtest`: many games between bots, and what they tell a designer."""
