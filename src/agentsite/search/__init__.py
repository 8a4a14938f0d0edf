"""The Pagefind index."""
