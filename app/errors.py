"""The error whose message is meant for the user."""


class UserError(Exception):
    """A cause that the user can mend. Its message never holds patient text."""
