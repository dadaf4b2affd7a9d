"""Junk Drawer, an unofficial version: everyone packs the same items, for four goals."""
