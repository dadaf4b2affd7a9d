"""Bots that look ahead without cheating.

`mask` cuts a position down to what one seat may know, `worlds` deals what is missing afresh,
`search` plays those worlds on, and `audit` finds out whether a game can be imagined that way.
"""
