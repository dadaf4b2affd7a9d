"""How toys, colours and cats are named and shown."""

from turnery import _

from .cats import CATS, points
from .toys import BEATS

TOYS = {
    "Y": {"name": _("Yarn"), "sprite": "yarn"},
    "M": {"name": _("Mouse"), "sprite": "mouse"},
    "F": {"name": _("Feather"), "sprite": "feather"},
    "L": {"name": _("Laser pointer"), "sprite": "laser"},
    "C": {"name": _("Catnip"), "sprite": "catnip"},
    "P": {"name": _("Scratching post"), "sprite": "post"},
}
COLORS = {
    "red": _("red"),
    "yellow": _("yellow"),
    "blue": _("blue"),
    "black": _("black"),
    "white": _("white"),
    "purple": _("purple"),
}
# In the order of the cats' ids, a colour to a line.
_NAMES = (
    "Ember Paprika Cinder Rusty Salem Chili Brimble Scarlet Goulash Hex Tabasco Marzipan "
    "Hastur Custard Nacho Saffron Waffles Omen Biscuit Carcosa Honey Pharaoh Noodle Sunny "
    "Dagon Bubbles Marina Squiddle Kraken Puddle Barnacle Misty Hydra Captain Pickle Gloop "
    "Void Nyarla Inky Morticia Abyss Soot Grimoire Ulthar "
    "Boo Yeti Tekeli Pearl Phantom Tofu Oracle Meringue "
    "Muffin"
)

MATERIAL = {
    "toys": TOYS,
    "beats": BEATS,
    "colors": COLORS,
    "cats": {
        number: {"name": name, **cat._asdict()}
        for (number, cat), name in zip(CATS.items(), _NAMES.split(), strict=True)
    },
    "points": {color: [points(color, count) for count in range(1, 8)] for color in COLORS},
}
