"""The few lines of a game's help that a newcomer reads at the table: the goal, and how to move."""

import re
from dataclasses import dataclass
from functools import lru_cache

from turnery.site.help.markdown import outline
from turnery.site.help.pages import best_language, find_page, wiki

LONGEST_GOAL = 160
LONGEST_MOVE = 220

# Headings in the site's languages, the most telling first.
_GOAL = re.compile(r"\b(goal|aim|object(ive)?|but|objectif)\b", re.IGNORECASE)
_MOVE = [
    re.compile(rf"\b({words})\b", re.IGNORECASE)
    for words in (
        "how to move|comment jouer",
        "turns?|how to play|tours?",
        "mov(es?|ing)|play(ing)?|gameplay|rounds?|coups?|jouer|manches?|déroulement",
    )
]
_SET_UP = re.compile(
    r"\b(set-? ?up|components|contents|mise en place|préparation|matériel)\b", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+")


@dataclass(frozen=True)
class Introduction:
    goal: str
    move: str
    language: str


def introduction(game: str) -> Introduction | None:
    """From the edition that suits this reader. None if the game has no help."""
    name, store = find_page(game).name, wiki().store
    language = best_language(store.written([name])[name])
    revision = store.newest(name, language)
    goal, move = summarise(revision.body if revision else "")
    return Introduction(goal, move, language) if goal or move else None


@lru_cache(maxsize=64)
def summarise(text: str) -> tuple[str, str]:
    """The start of the opening paragraph, and of the section about a turn."""
    (_, opening), *sections = outline(text)
    sections = [(title, blocks) for title, blocks in sections if blocks]
    if not opening and sections:
        aim = next((each for each in sections if _GOAL.search(each[0])), sections[0])
        sections.remove(aim)
        opening = aim[1]
    turns = [blocks for words in _MOVE for title, blocks in sections if words.search(title)]
    others = [blocks for title, blocks in sections if not _SET_UP.search(title)]
    move = [*turns, *others, opening[1:]][0]
    return _start_of(opening[:1], LONGEST_GOAL), _start_of(move, LONGEST_MOVE)


def _start_of(blocks: list[str], length: int) -> str:
    """As many whole sentences as fit. The items of a list count as sentences."""
    ended = [block if block[-1] in ".!?…:;," else f"{block}." for block in blocks]
    text = " ".join(ended)
    if len(text) <= length:
        return text
    ends = [found.start() for found in _SENTENCE_END.finditer(text, 0, length + 1)]
    if ends and ends[-1] > length // 4:
        return text[: ends[-1]]
    return text[:length].rsplit(" ", 1)[0].rstrip(",;:") + "…"
