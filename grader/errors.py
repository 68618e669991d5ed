"""The base of the errors that a user can mend."""

import click


class UserError(click.ClickException):
    """Any command prints it as one line, and exits with status 2."""

    exit_code = 2
