"""Turns annotated values into JSON and back, checking their types both ways.

Whatever is stored behaves the same once loaded, or is refused when it is stored.
"""

from turnery.engine.codec.base import Codec, Loading, Mismatch, Saving
from turnery.engine.codec.types import codec_for

__all__ = ["Codec", "Loading", "Mismatch", "Saving", "codec_for"]
