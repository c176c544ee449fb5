"""The `ideolens` command."""
