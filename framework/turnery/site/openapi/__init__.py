"""The JSON API's OpenAPI document. Each route has `@described` beside it."""

from turnery.site.openapi.operations import Operation, described, described_each

__all__ = ["Operation", "described", "described_each"]
