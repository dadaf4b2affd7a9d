"""Reads a BGA Studio project and writes a turnery one."""
