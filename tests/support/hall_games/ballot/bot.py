"""Always votes 7, unless the table's option tells it to go wrong."""


def choose_move(view, moves, random):
    print("a bot may print")
    manner = {int(option): value for option, value in view["options"].items()}[100]
    if manner == 1:
        raise ValueError("undecided")
    while manner == 2:
        pass
    return {"action": "vote", "args": {"points": 77 if manner == 3 else 7}}
