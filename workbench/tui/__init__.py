"""The screens. No other package imports Textual."""
