"""For each bundled game, the numbers of players and the options that keep it short."""

SHORT_GAMES = {
    "reversi": ((2,), {100: 2}),
    "katulhu": ((2,), {}),
    "fenwright": ((2, 3, 5), {100: 1}),
    "hearts": ((4,), {100: 3}),
    "junk_drawer": ((2, 3, 4), {}),
    "lucky_numbers": ((2,), {}),
    "mothlight": ((4,), {100: 1}),
    "nine_up": ((2, 3), {100: 1}),
    "tinkers_fair": ((2, 3), {100: 3}),
}
