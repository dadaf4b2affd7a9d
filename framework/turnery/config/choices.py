"""What options and preferences share: a list of values and a default among them."""

from turnery.config.node import Node


def read_values(node: Node) -> dict[int, Node]:
    values = node.required("values").numbered_or_listed()
    if not values:
        node["values"].refuse("no values; list at least one")
    return values


def read_default(node: Node, values: dict[int, Node]) -> int:
    first = next(iter(values))
    default = node.optional("default", Node.integer, first)
    if default in values:
        return default
    node["default"].warn(f"{default} is not a value; the first listed, {first}, is used")
    return first
