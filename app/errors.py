"""The error whose message is meant for the user."""


class UserError(Exception):
    """A cause that the user can mend. Its message never holds patient text."""


def cause_of(error: UserError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
