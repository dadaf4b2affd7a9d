"""The helper that lets a card be seen enlarged. static/js/table/addons/close_look.js shows it."""

from markupsafe import Markup

from turnery.views.render.drawn import joined, stripped
from turnery.views.render.helpers import Body
from turnery.views.render.regions import call_macro


def close_look(*, caller: Body | None = None) -> Markup:
    """Attributes, or with a body, the drawing to show for the element that it is in."""
    if caller is None:
        return Markup(' data-close-look="self" ')
    return joined(['<span hidden class="t-look-body">', stripped(call_macro(caller)), "</span>"])
