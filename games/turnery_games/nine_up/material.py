"""How cards are named and explained."""

from turnery import _

from .cards import CENTRE, VALUES

# For each ability: its name, the line printed on its card, and its whole rule.
ABILITIES = {
    "A1": {
        "name": _("Swap"),
        "line": _("Swap with any rival card"),
        "rule": _("Swap another of your face-up cards with any card of a rival."),
    },
    "A3": {
        "name": _("Scrap"),
        "line": _("Scrap any face-up card"),
        "rule": _("Discard any face-up card. A new one takes its place, face down."),
    },
    "A9": {
        "name": _("Plant"),
        "line": _("Plant a card on a rival"),
        "rule": _("Draw a card and put it in place of a rival's face-down card."),
    },
    "A10": {
        "name": _("Trade"),
        "line": _("Trade for a hidden card"),
        "rule": _("Give this 10 to a rival for one of their face-down cards."),
    },
}

ZEROS = {
    "ZU": _("Cancels the card above it."),
    "ZD": _("Cancels the card below it."),
    "ZL": _("Cancels the card to its left."),
    "ZR": _("Cancels the card to its right."),
}

MATERIAL = {"values": VALUES, "abilities": ABILITIES, "zeros": ZEROS, "centre": CENTRE}
