"""One file format a module. Each turns a file into rows or a text."""
