"""Tells whether a file is a sound that browsers can play, by its header."""

import struct

from turnery.views.assets.asset import AssetError

SOUND_TYPES = {".wav": "audio/wav", ".mp3": "audio/mpeg", ".ogg": "audio/ogg"}
UNPLAYED = frozenset({".aac", ".aif", ".aiff", ".flac", ".m4a", ".mid", ".oga", ".opus", ".webm"})
"""Sounds that are worth a warning. Other files in the folder are passed over."""
LARGEST_SOUND = 500_000

_PLAYABLE_WAV = (1, 3, 0xFFFE)  # whole numbers, floats, and either with more than two channels


def check_sound(data: bytes, suffix: str) -> None:
    """Raises AssetError, which says why the file is of no use."""
    if suffix not in SOUND_TYPES:
        raise AssetError("only WAV, MP3 and Ogg files are played")
    if len(data) > LARGEST_SOUND:
        raise AssetError(f"it has {len(data):,} bytes, and a sound may have {LARGEST_SOUND:,}")
    {".wav": _check_wav, ".mp3": _check_mp3, ".ogg": _check_ogg}[suffix](data)


def _check_wav(data: bytes) -> None:
    if data[:4] != b"RIFF" or data[8:12] != b"WAVE":
        raise AssetError("not a WAV file")
    chunks, at = dict[bytes, bytes](), 12
    while at + 8 <= len(data):
        name, size = struct.unpack_from("<4sI", data, at)
        chunks.setdefault(name, data[at + 8 : at + 8 + size])
        at += 8 + size + size % 2
    if len(chunks.get(b"fmt ", b"")) < 16 or not chunks.get(b"data"):
        raise AssetError("this WAV file is empty or cut short")
    if int.from_bytes(chunks[b"fmt "][:2], "little") not in _PLAYABLE_WAV:
        raise AssetError("this WAV file is compressed; save it as PCM")


def _check_mp3(data: bytes) -> None:
    if data[:3] == b"ID3":
        size = sum(byte << 7 * place for place, byte in enumerate(reversed(data[6:10])))
        data = data[10 + size :].lstrip(b"\0")
    if len(data) < 4 or data[0] != 0xFF or data[1] & 0xE6 != 0xE2:  # a frame of layer III
        raise AssetError("not an MP3 file")


def _check_ogg(data: bytes) -> None:
    if data[:4] != b"OggS" or not any(name in data[:300] for name in (b"\1vorbis", b"OpusHead")):
        raise AssetError("not an Ogg file of Vorbis or Opus sound")
