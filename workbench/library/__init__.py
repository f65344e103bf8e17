"""The catalog of cases, and the sources that it draws on."""
