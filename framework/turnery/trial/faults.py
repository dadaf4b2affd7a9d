"""What a trial finds."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from turnery.modules.module import blame
from turnery.views.render.environment import ViewError

Stage = Literal["load", "keep its data", "start", "render", "move"]


@dataclass(frozen=True)
class Fault:
    """Something would fail to `stage`. The text reads `FILE:LINE: CAUSE`, if the place is known."""

    stage: Stage
    text: str
    error: BaseException | None = field(default=None, compare=False)

    @classmethod
    def of(cls, stage: Stage, error: BaseException, folder: Path) -> "Fault":
        text = str(error) or type(error).__name__
        if not isinstance(error, ViewError) and (where := blame(error, folder)):
            text = f"{where}: {text.removeprefix(f'{where}: ')}"
        return cls(stage, text.replace(f"{folder}/", ""), error)

    @classmethod
    def dropping(cls, fields: list[str], version: int) -> "Fault":
        return cls(
            "keep its data",
            f"game.py: the stored {', '.join(fields)} would be dropped. If you mean that, set "
            f"`version = {version + 1}` in the game's class, and delete or move it in `migrate`",
        )

    @property
    def kind(self) -> tuple[str, str]:
        """The same for one fault in two versions of a game, though its line has moved."""
        return self.stage, re.sub(r"^\S+: | at 0x\w+|turnery_game_\d+", "", self.text)
