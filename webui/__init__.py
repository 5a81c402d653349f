"""The companion at the table: pages for phones, and the JSON API that they use."""
