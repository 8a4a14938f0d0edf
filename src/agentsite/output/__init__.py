"""The output folder: writing its files and owning them."""
