"""What the JSON API takes and gives for tournaments."""

from turnery.site.openapi.schemas import (
    BOOLEAN,
    INTEGER,
    NUMBER,
    STRING,
    TIME,
    USER,
    array,
    choice,
    mapping,
    named,
    noted,
    nullable,
    omissible,
    record,
    sometimes,
)
from turnery.site.table.schemas import CHOSEN_OPTIONS, OPTIONS, TABLE_ID
from turnery.tournaments.terms import FORMATS

_ID = noted(STRING, "A tournament's id")
_STATUS = named("TournamentStatus", choice("open", "playing", "finished", "cancelled"))
_PLAYERS = noted(INTEGER, "At a table")
_RANKS = array(nullable(INTEGER), "A place for each seat, or null for a forfeit")
_TERMS = {
    "tournament": _ID,
    "name": STRING,
    "game": STRING,
    "players": _PLAYERS,
    "format": choice(*FORMATS),
    "planned_rounds": nullable(INTEGER),
    "options": OPTIONS,
    "organiser": USER,
    "status": _STATUS,
    "end_reason": nullable(STRING, "Why it was cancelled"),
    "starts_at": nullable(TIME),
    "round_minutes": INTEGER,
}
_TABLE = record(
    table=TABLE_ID,
    users=array(USER, "In seat order"),
    decided=nullable(choice("played", "overtime", "abandoned", "settled")),
    ranks=nullable(_RANKS),
    points=nullable(array(NUMBER)),
    through=sometimes(array(USER), "In a knockout, who goes on"),
)
_STANDING = record(
    user=USER,
    name=STRING,
    rank=INTEGER,
    points=NUMBER,
    tie_breakers=mapping(NUMBER),
    withdrawn=nullable(STRING, "Why they play no more rounds"),
)

NEW = record(
    name=STRING,
    game=STRING,
    players=_PLAYERS,
    format=choice(*FORMATS),
    rounds=omissible(INTEGER, "For a Swiss"),
    options=CHOSEN_OPTIONS,
    starts_at=omissible(TIME),
    round_minutes=omissible(INTEGER),
    smaller_tables=omissible(BOOLEAN, "Prefer smaller tables to byes"),
)
SETTLEMENT = record(table=TABLE_ID, ranks=_RANKS)
CREATED = record(tournament=_ID)
OUTCOME = named("TournamentOutcome", record(tournament=_ID, status=_STATUS))
LISTING = record(**_TERMS, entered=INTEGER)
TOURNAMENT = record(
    **_TERMS,
    rounds=array(record(tables=array(_TABLE), byes=array(USER)), "Those begun"),
    standings=array(_STANDING),
)
