"""A session's searchable text, and the site's Pagefind index of it."""
