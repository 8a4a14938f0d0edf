"""Pages, chunks and assets, made from redacted sessions and their summaries."""
