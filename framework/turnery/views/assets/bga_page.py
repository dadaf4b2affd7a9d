"""What stylesheets written for BGA expect of the page around the game."""

import re
from collections.abc import Iterable

_PHONE = "((width < 54rem) or (height < 30rem))"  # as in static/css/table-phone.css
_TOUCH = "(hover: none)"

MEDIA_CLASSES = {
    ".mobile_version": _PHONE,
    ".desktop_version": f"(not {_PHONE})",
    ".touch-device": _TOUCH,
    ".notouch-device": f"(not {_TOUCH})",
}
"""BGA sets these on <body> by script. Here each is a media query."""

BODY_IDS = ("#ebd-body", "#overall-content")
BOARD_IDS = (
    "#leftright_page_wrapper",
    "#left-side-wrapper",
    "#left-side",
    "#page-content",
    "#game_play_area_wrap",
    "#game_play_area",
)

_ADVICE = {
    r"#(page-title|pagemaintitle\w*|maintitlebar_content|generalactions|gameaction_status\w*)"
    r"|\.(bgabutton\w*|action-button)": "the status bar and its buttons are the site's to style",
    r"#(right-side[\w-]*|player_boards|(overall_)?player_board_\d+)"
    r"|\.(player-board(-game-specific-content)?|player_board_(inner|content)|player_score\w*)": (
        "style what your panel macro draws"
    ),
    r"#logs(_wrap)?|\.(roundedbox|log_replayable)": "style what your log_ macros draw",
    r"\.(gamestate_\w+|current_player_is_active|lockedInterface)": (
        "give an element of view.html such a class"
    ),
    r"\.(dijit\w+|standard_popin\w*)|#popin_\w+": "use the tooltip() and dialog() helpers",
    r"\.stockitem\w*": "use the hand() helper",
    r"\.dj_(?!safari$)\w+": "only Safari has a class, dj_safari",
    r"#(topbar|chatbar\w*|ingame_menu\w*|loader_mask|game_play_area_background|overall-footer)"
    r"|\.(chatwindow\w*|chatbar_\w+|mode_3d)": "remove them",
}


class BgaPage:
    """`sources` are the game's templates and scripts. A name that they use is the game's own."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self._words = {word for text in sources for word in re.findall(r"[\w-]+", text)}
        self._told: set[str] = set()

    def media(self, part: str) -> str | None:
        """The media query that a class stands for, also within `:not()`."""
        if part.lower().startswith(":not("):
            query = self.media(part[5:-1])
            return query and f"(not {query})"
        return MEDIA_CLASSES.get(part) if self._is_bgas(part) else None

    def is_body(self, part: str) -> bool:
        return part in BODY_IDS and self._is_bgas(part)

    def is_board(self, part: str) -> bool:
        return part in BOARD_IDS and self._is_bgas(part)

    def warnings(self, selector: str) -> list[str]:
        """For each name in it that nothing here can match, the first time that it is seen."""
        found = []
        for name in re.findall(r"[.#][\w-]+", selector):
            if name not in self._told and self._is_bgas(name) and (advice := _advice(name)):
                self._told.add(name)
                found.append(f"{name} is part of BGA's page, so it matches nothing here: {advice}")
        return found

    def _is_bgas(self, name: str) -> bool:
        return name[1:] not in self._words


def _advice(name: str) -> str | None:
    if name in (*MEDIA_CLASSES, *BODY_IDS, *BOARD_IDS):
        return "it works only at the start of a selector that is not nested"
    return next((advice for names, advice in _ADVICE.items() if re.fullmatch(names, name)), None)
