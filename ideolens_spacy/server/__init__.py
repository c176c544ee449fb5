"""The local page and JSON API of `ideolens serve`."""
