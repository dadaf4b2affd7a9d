"""Leaks: change what a viewer may not know, and whatever reaches that viewer must stay the same.

`secrets` finds what is hidden and `changes` alters it. `observing` sorts what a viewer gets into
what they are entitled to and the rest, and `search` looks for a change that shows only in the rest.
For a move, `outcomes` sorts, `course` compares, and `concealment` drops what is no secret.
"""

from turnery.studio.check.leaks.detector import LeakDetector

__all__ = ["LeakDetector"]
