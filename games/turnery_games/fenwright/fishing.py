"""The dice with which a mere is fished."""

EEL, PERCH, PIKE, BOOT = "eel", "perch", "pike", "boot"
FACES = (EEL, EEL, PERCH, PERCH, PIKE, BOOT)
MOST_DICE = 6


def catch(dice: list[str]) -> int:
    """Eels score 1, 3, 6, 10 and so on, each perch 2, and a pike 5 if it is the only one."""
    eels = dice.count(EEL)
    return eels * (eels + 1) // 2 + 2 * dice.count(PERCH) + 5 * (dice.count(PIKE) == 1)
