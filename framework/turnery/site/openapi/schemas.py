"""Short ways to write JSON Schema."""

from typing import Any

Schema = dict[str, Any]

ANY: Schema = {}
BOOLEAN: Schema = {"type": "boolean"}
INTEGER: Schema = {"type": "integer"}
NUMBER: Schema = {"type": "number"}
STRING: Schema = {"type": "string"}
OBJECT: Schema = {"type": "object"}


class _Sometimes(Schema):
    """A field that may be missing."""


def sometimes(schema: Schema, about: str = "") -> Schema:
    return _Sometimes(noted(schema, about))


def nullable(schema: Schema, about: str = "") -> Schema:
    if isinstance(schema.get("type"), str) and not schema.keys() & {"enum", "title"}:
        return noted(schema | {"type": [schema["type"], "null"]}, about)
    return noted({"anyOf": [schema, {"type": "null"}]}, about)


def omissible(schema: Schema, about: str = "") -> Schema:
    """A request's field, for which null is the same as leaving it out."""
    return sometimes(nullable(schema), about)


def noted(schema: Schema, about: str) -> Schema:
    if not about:
        return schema
    return ({"allOf": [schema]} if "title" in schema else schema) | {"description": about}


def named(title: str, schema: Schema) -> Schema:
    """A schema that the document lists once, among its components."""
    return {"title": title} | schema


def choice(*values: str) -> Schema:
    return {"type": "string", "enum": list(values)}


def array(items: Schema, about: str = "") -> Schema:
    return noted({"type": "array", "items": items}, about)


def mapping(values: Schema, about: str = "") -> Schema:
    return noted({"type": "object", "additionalProperties": values}, about)


def record(**fields: Schema) -> Schema:
    required = [name for name, schema in fields.items() if not isinstance(schema, _Sometimes)]
    return {"type": "object", "properties": fields} | ({"required": required} if required else {})


USER = noted(INTEGER, "A user's id")
TIME = noted(NUMBER, "Seconds since 1970")
PERSON = named("Person", record(user=USER, name=STRING))
