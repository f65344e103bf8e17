"""A terminal workbench for practising bug repairs. These modules are internal."""

__version__ = "0.1.0"
