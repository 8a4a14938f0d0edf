"""Serves a site on loopback, and rebuilds it as its logs change."""
