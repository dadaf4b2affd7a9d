"""9Up: turn up, swap and replace nine hidden cards to build the most valuable grid."""
