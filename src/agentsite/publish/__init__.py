"""Sessions and sites for other people: exports, encryption and the places to publish to."""
