"""Puts the document together from the application's routes."""

import re
from typing import Any

from flask import Flask

from turnery.site.accounts.identity import LOGIN_COOKIE
from turnery.site.openapi.operations import Operation, operations_of
from turnery.site.openapi.schemas import STRING, Schema, named, noted, record
from turnery.site.web.refusals import STATUS_BY_CODE

_WORDS = re.compile(r"<any\([^)]*\):\w+>")
_VARIABLE = re.compile(r"<(?:[^:>]+:)?(\w+)>")
_REFUSAL = named(
    "Refusal",
    record(error=record(code=STRING, message=noted(STRING, "In the reader's language"))),
)
_REFUSALS = {
    400: ("Malformed", "The request is wrong in itself."),
    401: ("Unauthorized", "It needs a login, or the token is not valid."),
    403: ("Forbidden", "The caller may not do this."),
    404: ("NotFound", "There is no such thing, or the caller may not know of it."),
    409: ("Conflict", "It is not possible as things stand, as with `illegal`, `stale` or `full`."),
    410: ("Gone", "The site no longer keeps it."),
    413: ("TooLarge", "The body is too large."),
    429: ("TooMany", "A limit is reached."),
    500: ("Fault", "A fault of the site's own, which it logs."),
    503: ("Unavailable", "It may or may not be stored: send it again, with the same `id`."),
}
_SECURITY = {
    "token": {
        "type": "http",
        "scheme": "bearer",
        "description": "From `POST /api/guests`, or from the account page.",
    },
    "cookie": {
        "type": "apiKey",
        "in": "cookie",
        "name": LOGIN_COOKIE,
        "description": "A browser's login. A POST then also needs the header `X-CSRFToken`.",
    },
}
_IN_QUERY = {"in": "query", "allowEmptyValue": True}
_ABOUT = (
    "A refusal changes nothing. Later releases may add fields to any answer. "
    "Live updates come by Socket.IO, which this document does not cover."
)


def document(app: Flask) -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = {}
    for rule in app.url_map.iter_rules():
        for word, operation in operations_of(app.view_functions[rule.endpoint]).items():
            path = _VARIABLE.sub(r"{\1}", _WORDS.sub(word, rule.rule))
            for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
                paths.setdefault(path, {})[method.lower()] = _operation(method, path, operation)
    schemas: dict[str, Schema] = {}
    responses = {name: _refusal(status, about) for status, (name, about) in _REFUSALS.items()}
    return {
        "openapi": "3.1.0",
        "info": {"title": "turnery", "version": "1", "description": _ABOUT},
        "paths": _with_references(paths, schemas),
        "components": {
            "responses": _with_references(responses, schemas),
            "schemas": schemas,
            "securitySchemes": _SECURITY,
        },
    }


def _operation(method: str, path: str, operation: Operation) -> dict[str, Any]:
    in_path = re.findall(r"{(\w+)}", path)
    words = re.findall(r"\w+", re.sub(r"{(\w+?)(_id)?}", r"by_\1", path.removeprefix("/api")))
    logins: list[dict[str, list[str]]] = [{name: []} for name in _SECURITY]
    found = {
        "operationId": "_".join([method.lower(), *words]),
        "tags": words[:1],
        "summary": operation.summary,
        "security": logins if operation.needs_login else [{}, *logins],
        "parameters": [
            {"name": name, "schema": schema}
            | ({"in": "path", "required": True} if name in in_path else _IN_QUERY)
            for name, schema in (dict.fromkeys(in_path, STRING) | {**operation.parameters}).items()
        ],
        "responses": {"200": {"description": "Done.", "content": _json(operation.answer)}}
        | {
            str(status): {"$ref": f"#/components/responses/{name}"}
            for status, (name, _about) in _REFUSALS.items()
            if _can_answer(status, method, path)
        },
    }
    if body := operation.body:
        found["requestBody"] = {"required": "required" in body, "content": _json(body)}
    return found


def _can_answer(status: int, method: str, path: str) -> bool:
    if status == 410:
        return path.startswith("/api/tables/")
    if status == 413:
        return method != "GET"
    return status not in (404, 409) or method != "GET" or "{" in path


def _refusal(status: int, about: str) -> dict[str, Any]:
    codes = ", ".join(f"`{code}`" for code, each in STATUS_BY_CODE.items() if each == status)
    return {
        "description": f"{about} Codes: {codes}." if codes else about,
        "content": _json(_REFUSAL),
    }


def _json(schema: Schema) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}


def _with_references(value: Any, schemas: dict[str, Schema]) -> Any:
    """A copy in which each named schema has moved to `schemas`."""
    if isinstance(value, list):
        return [_with_references(each, schemas) for each in value]
    if not isinstance(value, dict):
        return value
    copy = {key: _with_references(each, schemas) for key, each in value.items()}
    if not isinstance(title := copy.get("title"), str):
        return copy
    if schemas.setdefault(title, copy) != copy:
        raise ValueError(f"two schemas are named {title}")
    return {"$ref": f"#/components/schemas/{title}"}
