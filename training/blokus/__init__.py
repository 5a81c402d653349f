"""Rendered Blokus scenes, and the nets that learn from them."""
