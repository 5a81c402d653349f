"""The JSON API under /api/v1, a blueprint for each concern. docs/api.md describes it."""
