"""Reads values out of PHP source. Nothing here runs PHP or acts for it."""
