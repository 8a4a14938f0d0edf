"""The analytics pages, and the data that their scripts filter, group and draw."""
