"""Adds `train`, `evaluate` and `update-codes` to the command line."""

from collections.abc import Callable
from functools import wraps

import typer

from notecoder.errors import UserError
from notecoder.training.code_systems.update_command import update_codes
from notecoder.training.coding import commands as coding
from notecoder.training.evaluation import coding_command
from notecoder.training.reader import commands as reader
from notecoder.training.thoughts import commands as thoughts


def register(cli: typer.Typer) -> None:
    train = typer.Typer(help="Train a model and export it as a bundle.", no_args_is_help=True)
    train.command("coding")(_needs_train_extra(coding.train))
    train.command("reader")(_needs_train_extra(reader.train))
    train.command("thoughts")(_needs_train_extra(thoughts.train))
    evaluate = typer.Typer(help="Run a paper's evaluation.", no_args_is_help=True)
    evaluate.command("coding")(_needs_train_extra(coding_command.evaluate))
    evaluate.command("thoughts")(_needs_train_extra(thoughts.evaluate))
    cli.add_typer(train, name="train")
    cli.add_typer(evaluate, name="evaluate")
    cli.command("update-codes")(update_codes)


def _needs_train_extra(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: object) -> None:
        try:
            command(**options)
        except ModuleNotFoundError as error:
            raise UserError(
                f'This needs {error.name}. In a clone of notecoder, run: pip install ".[train]"'
            ) from None

    return run
