"""Small sites' tables, and the commands in this process, where torch is already loaded."""

import csv
import random

import typer
from typer.testing import CliRunner

from notecoder.training.cli import register

SHORTHAND = {"vorlex flare": "274.9", "purple ladder spell": "493.90", "zz9": "272.7"}
OPENINGS = ["Seen today for", "Admitted with", "Has", "Follow-up of", "Known"]


def write_csv(path, rows, header=("text", "diagnoses", "patient_id")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def shorthand_rows(count=120):
    chance = random.Random(0)
    return [
        [f"{chance.choice(OPENINGS)} {phrase}. Doing well.", code, f"p{number}"]
        for number, (phrase, code) in enumerate((list(SHORTHAND.items()) * count)[:count])
    ]


def notecoder(command, **flags):
    cli = typer.Typer()
    register(cli)
    named = [part for flag, v in flags.items() for part in (f"--{flag.replace('_', '-')}", str(v))]
    return CliRunner().invoke(cli, [*command.split(), *named], catch_exceptions=False)
