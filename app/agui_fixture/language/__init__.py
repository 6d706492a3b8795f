"""The case language: from a YAML document to a script of byte templates."""
