"""The shapes of a table's JSON and of its commands, for the OpenAPI document."""

from turnery.engine.leaving import DEPARTURES
from turnery.engine.match import STANDING_ANSWERS
from turnery.site.openapi import Operation
from turnery.site.openapi.schemas import (
    ANY,
    BOOLEAN,
    INTEGER,
    NUMBER,
    OBJECT,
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
from turnery.tables.bots.levels import LEVELS
from turnery.tables.chat import LONGEST_LINE
from turnery.tables.refusals import LONGEST_ID

TABLE_ID = noted(STRING, "A table's id")
STATUS = named("TableStatus", choice("open", "playing", "finished", "abandoned"))
OWN_SEAT = nullable(INTEGER, "The caller's seat, from 1; null for a spectator")
VERSION = noted(INTEGER, "0 while the table is open, then one more for each step")
OPTIONS = mapping(INTEGER, "A value by each option's id; 200 is the speed")
CHOSEN_OPTIONS = omissible(OBJECT, "A value by an option's id; the others take their default")
SEAT_TO_SHOW = noted(INTEGER, "0 for a spectator. Another player's opens once the game is over")

_SEATS = array(INTEGER)
_ORDER = choice("joining", "random")
_ANSWER = choice(*STANDING_ANSWERS)
_MESSAGE = noted(ANY, 'Untranslated, as `{"$text": ...}` with its arguments')
_SEAT = named(
    "Seat",
    record(
        seat=INTEGER,
        name=noted(STRING, "No two at a table look the same"),
        user=nullable(USER),
        bot=BOOLEAN,
        level=sometimes(choice(*LEVELS)),
        guest=BOOLEAN,
        left=BOOLEAN,
        departure=sometimes(choice(*DEPARTURES, "out"), "Why it was left"),
    ),
)
_SUMMARY = {
    "table": TABLE_ID,
    "game": STRING,
    "status": STATUS,
    "seat": OWN_SEAT,
    "players": INTEGER,
    "options": OPTIONS,
    "private": BOOLEAN,
    "spectators": BOOLEAN,
    "host": nullable(INTEGER, "The host's seat"),
    "seats": array(_SEAT),
    "clocks": nullable(record(left=mapping(NUMBER, "Seconds, by seat"), running=_SEATS)),
    "late": noted(_SEATS, "The seats that are out of time"),
    "abandon": noted(_SEATS, "The seats that vote to abandon"),
    "end_reason": nullable(STRING, "Why the table ended, if not by the game's rules"),
    "end_message": nullable(STRING),
    "rematch": nullable(TABLE_ID),
    "broken": noted(BOOLEAN, "The installed code cannot load this table"),
    "teams": omissible(array(record(number=INTEGER, name=STRING, seats=_SEATS)), "In a team game"),
    "team_chat": sometimes(BOOLEAN),
    "teams_drawn": sometimes(BOOLEAN, "The game will draw its teams when it starts"),
    "invited": sometimes(array(record(seat=INTEGER, user=USER, name=STRING)), "While open"),
    "declined": sometimes(array(USER), "While open"),
    "auto_start": sometimes(BOOLEAN, "While open"),
    "order": sometimes(_ORDER, "While open"),
}
LOG = array(
    named(
        "LogLine",
        record(version=INTEGER, type=STRING, message=_MESSAGE, args=OBJECT, at=sometimes(TIME)),
    ),
)
_POSITION = {
    "table": TABLE_ID,
    "version": VERSION,
    "status": STATUS,
    "seat": OWN_SEAT,
    "active": noted(_SEATS, "The seats that must act"),
    "state": nullable(STRING),
    "view": nullable(OBJECT, "What the viewer may see; each game has its own fields"),
    "prompt": nullable(STRING, "Names the viewer's decision: send it back with the move"),
    "moves": array(named("Move", record(action=STRING, args=OBJECT)), "Up to 1,000 legal ones"),
    "can_undo": BOOLEAN,
    "can_restart": BOOLEAN,
    "log": LOG,
}
RESULT = named(
    "Result",
    record(
        seat=INTEGER,
        score=noted(INTEGER, "Higher is better; a game may show it otherwise"),
        score_aux=noted(INTEGER, "The tie-breaker"),
        rank=INTEGER,
        won=noted(BOOLEAN, "Whether the rank is 1, which in a draw it is for all"),
        team=sometimes(INTEGER),
    ),
)
_STATISTIC = record(
    id=INTEGER,
    key=STRING,
    name=STRING,
    value={"type": ["number", "boolean", "null"]},
    label=sometimes(STRING),
)
_STATISTICS = array(named("Statistic", _STATISTIC))
PAST_POSITION = named("PastPosition", record(**_POSITION))
PICTURE = named(
    "Table",
    record(
        **(_SUMMARY | _POSITION),
        standing=sometimes(
            array(record(state=STRING, title=_MESSAGE, answer=_ANSWER)), "In a game with reactions"
        ),
        pass_after=omissible(NUMBER, "The seconds that an answer to a reaction should take"),
        result=sometimes(array(RESULT), "Once finished"),
        statistics=sometimes(record(table=_STATISTICS, players=mapping(_STATISTICS, "By seat"))),
    ),
)
_LINE = record(
    id=INTEGER,
    channel=choice("players", "team", "spectators"),
    seat=nullable(INTEGER),
    name=STRING,
    user=USER,
    guest=BOOLEAN,
    text=STRING,
    at=TIME,
)
CHAT = named("Chat", record(table=TABLE_ID, lines=array(_LINE)))
_PRESENCE = record(table=TABLE_ID, online=_SEATS, spectators=INTEGER, watching=array(STRING))
_EVENTS = {
    "table": named("TableSummary", record(**_SUMMARY)),
    "update": noted(OBJECT, "Changes to the page, in a format that belongs to the site's scripts"),
    "presence": named("Presence", _PRESENCE),
    "chat": CHAT,
}
# Not `prefixItems`, which some tools misread.
_EVENT = array({"anyOf": [choice(*_EVENTS), *_EVENTS.values()]}, "Its name, then its data")
POLL = record(
    events=array(_EVENT | {"minItems": 2, "maxItems": 2}),
    release=noted(STRING, "Changes with the site's scripts"),
)
NEW_TABLE = record(
    game=STRING,
    players=INTEGER,
    options=CHOSEN_OPTIONS,
    private=omissible(BOOLEAN),
    spectators=omissible(BOOLEAN, "True unless given"),
    invite=omissible(array(USER), "A seat is kept for each"),
    auto_start=omissible(BOOLEAN, "Start as soon as every seat is taken"),
    order=omissible(_ORDER, "Who sits where at the start; joining order unless given"),
)

OUTCOME = named("Outcome", record(table=TABLE_ID, version=VERSION, status=STATUS, seat=OWN_SEAT))
_MOVED = named("Moved", record(version=VERSION))
_ID = noted(
    STRING | {"minLength": 1, "maxLength": LONGEST_ID},
    "Made up by the client. The same one again gets the first answer, and acts once",
)
_GUARDS = record(
    id=omissible(_ID),
    prompt=omissible(STRING),
    version=omissible(INTEGER, "Refused if the table is past it"),
)
_TEAM = omissible(INTEGER, "A team's number")

COMMANDS = {
    "actions": Operation(
        "Make a move",
        _MOVED,
        record(action=STRING, args=omissible(OBJECT), id=_ID, prompt=nullable(STRING)),
    ),
    "undo": Operation("Take back the last move", _MOVED, _GUARDS),
    "restart": Operation("Take back the whole turn", _MOVED, _GUARDS),
    "standing": Operation(
        "Set a standing answer to a reaction",
        _MOVED,
        record(state=STRING, answer=_ANSWER, id=omissible(_ID)),
    ),
    "join": Operation("Take a seat, or accept an invitation", OUTCOME, record(team=_TEAM)),
    "invite": Operation(
        "Keep seats for people, and tell them",
        OUTCOME,
        record(users=array(USER) | {"minItems": 1}, team=_TEAM),
    ),
    "decline": Operation("Decline an invitation", OUTCOME),
    "remove": Operation("Free a taken or kept seat, as the host", OUTCOME, record(user=USER)),
    "auto_start": Operation(
        "Have the table start once it is full",
        OUTCOME,
        record(enabled=omissible(BOOLEAN, "True unless given")),
    ),
    "bots": Operation(
        "Seat a bot, as the host", OUTCOME, record(team=_TEAM, level=omissible(choice(*LEVELS)))
    ),
    "swap": Operation(
        "Swap two seats, as the host", OUTCOME, record(seat=INTEGER, **{"with": INTEGER})
    ),
    "shuffle": Operation("Draw the seats at random, as the host", OUTCOME),
    "start": Operation("Start a full table, as the host", OUTCOME),
    "leave": Operation("Free the seat, or in a running game give it to a stand-in", OUTCOME),
    "resign": Operation("Leave, and end the game if one side or only bots remain", OUTCOME),
    "abandon": Operation(
        "Vote to end without a result",
        OUTCOME,
        record(agree=omissible(BOOLEAN, "False withdraws the vote")),
    ),
    "replace": Operation("Put a stand-in in a late player's seat", OUTCOME, record(seat=INTEGER)),
    "rematch": Operation("Join an ended game's rematch; the answer is for that table", OUTCOME),
    "chat": Operation(
        "Say a line",
        record(id=INTEGER),
        record(
            text=STRING | {"minLength": 1, "maxLength": LONGEST_LINE},
            id=omissible(_ID),
            channel=sometimes(ANY, "In a team game, `players` or `team`"),
        ),
    ),
}
