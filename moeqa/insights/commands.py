"""Commands to paste into a shell."""

import re
from pathlib import Path


def quoted(text: str) -> str:
    """One word in sh, bash, zsh and fish. `shlex.quote` leaves backslashes inside the quotes, where fish reads them."""
    if re.fullmatch(r"[\w/.-]+", text, re.ASCII):
        return text
    return "'" + re.sub(r"['\\]", r"'\\\g<0>'", text) + "'"


def pin_command(store: Path, product_id: str, question: str) -> tuple[str, str] | None:
    """Its options, and its arguments up to the answer. None if a terminal could take part of it for a key."""
    one_line = " ".join("".join(letter if letter.isprintable() else " " for letter in question).split())
    options = f"moeqa pin --store={quoted(str(store))} --product={quoted(product_id)}"
    return (options, f"-- {quoted(one_line)}") if options.isprintable() else None
