"""The wording and the view models that the commands and the screens share."""
