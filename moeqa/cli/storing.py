"""moeqa index and delete."""

import argparse

from moeqa.errors import InputError
from moeqa.model.folder import Model
from moeqa.networks.device import on_gpu
from moeqa.read.columns import Columns
from moeqa.read.files import FileReader
from moeqa.store.database import Store
from moeqa.store.indexing import Indexer, reencode


def index(args: argparse.Namespace) -> None:
    if not args.files and not args.reencode:
        raise InputError("give at least one file to index")
    if missing := [path for path in args.files if not path.is_file()]:
        raise InputError(f"there is no file {missing[0]}")
    encoder = on_gpu(Model(args.model).encoder)
    if args.reencode:
        reencode(args.store, encoder)
        print(f"Encoded {args.store} again.")
    if not args.files:
        return
    reader = FileReader(Columns(dict(args.column)), default_product=args.product)
    changes = Indexer(args.store, encoder, args.ray).run(args.files, reader, args.replace)
    read = ", ".join(f"{count:,} {kind}" for kind, count in reader.tally.read.items()) or "nothing to add"
    done = ", ".join(f"{changes[name]:,} {name}" for name in ("added", "updated", "unchanged", "removed"))
    print(f"Read {read}. {args.store}: {done}.", *reader.tally.problem_lines(), sep="\n")


def delete(args: argparse.Namespace) -> None:
    count = Store(args.store, None).delete(args.product, args.review)
    print(f"Deleted {count:,} {'review' if count == 1 else 'reviews'} of {args.product}.")
