"""Common slips in a game's code that Python would pass over, or report obscurely."""

import traceback

from turnery.engine.errors import RulesError

_HOOKS = {
    hook.replace("_", ""): hook
    for hook in (
        "active_players",
        "description_my_turn",
        "get_args",
        "get_game_progression",
        "initial_private",
        "on_all_done",
        "on_entering_state",
        "possible_moves",
        "setup_new_game",
    )
}


def check_spelling(kind: type) -> None:
    """Fail if a class has a hook under another spelling, such as BGA's `getArgs`."""
    for name in vars(kind):
        hook = _HOOKS.get(name.replace("_", "").lower(), name)
        if hook != name and name[0].islower() and hook not in vars(kind) and hasattr(kind, hook):
            raise RulesError(f"{kind.__name__}.{name} would never be used: name it {hook}")


def advice(error: Exception) -> str:
    """What to add to the text of an error that a game raised, if anything."""
    about_a_call = isinstance(error, TypeError) and "is not callable" in str(error)
    if about_a_call or (isinstance(error, UnboundLocalError) and "'_'" in str(error)):
        frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
        if frames and "_" in frames[-1].f_code.co_varnames:
            return ". A variable named _ hides the function _(): rename it"
    return ""
