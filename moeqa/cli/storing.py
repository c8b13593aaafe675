"""moeqa index and delete."""

import argparse
from pathlib import Path
from typing import Any

from moeqa.cli.options import add_columns, add_kind, add_model, add_ray
from moeqa.errors import InputError
from moeqa.ingest.columns import Columns
from moeqa.ingest.files import FileLoader
from moeqa.ingest.moderation import Moderation
from moeqa.ingest.reviews import REVIEW
from moeqa.ingest.streams import require_file
from moeqa.predict.folder import load_encoder
from moeqa.store.database import Store
from moeqa.store.indexing import Import, Indexer


def index_arguments(index: argparse.ArgumentParser) -> None:
    index.add_argument(
        "files", type=Path, nargs="*", metavar="FILE", help="CSV, TSV, Excel, JSON, JSON Lines, XML or Parquet"
    )
    index.add_argument("--store", type=Path, required=True, help="the SQLite file to make or update")
    index.add_argument("--product", metavar="ID", help="the product of a file that has no product column")
    index.add_argument("--replace", action="store_true", help="remove these products' reviews that the files lack")
    index.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
    index.add_argument("--allow-removals", action="store_true", help="go on even if much of the store is removed")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    index.add_argument("--variants", type=Path, metavar="FILE", help="a table of parent and variant", **repeated)
    index.add_argument("--published", metavar="WORD", help="a status that means published", **repeated)
    index.add_argument("--unpublished", metavar="WORD", help="a status that means not published", **repeated)
    index.add_argument("--reencode", action="store_true", help="make the store's vectors again, for another model")
    add_ray(index, "encode")
    add_model(index)
    add_columns(index)


def index(args: argparse.Namespace) -> None:
    if not (args.files or args.variants) and (args.dry_run or not args.reencode):
        raise InputError("give at least one file to index")
    for path in (*args.files, *args.variants):
        require_file(path)
    indexer = Indexer(args.store, load_encoder(args.model), args.ray)
    if args.files or args.variants:
        _import_files(args, indexer)
    if args.reencode and not args.dry_run:
        indexer.reencode()
        print(f"Encoded {args.store} again.")


def _import_files(args: argparse.Namespace, indexer: Indexer) -> None:
    moderation = Moderation(args.published, args.unpublished)
    loader = FileLoader(Columns(dict(args.column)), default_product=args.product, moderation=moderation)
    job = Import(args.files, loader, args.variants, args.replace, args.allow_removals)
    changes = indexer.preview(job) if args.dry_run else indexer.run(job)
    read = ", ".join(f"{count:,} {kind}" for kind, count in loader.log.read.items()) or "nothing to add"
    done = ", ".join(f"{changes[name]:,} {name}" for name in ("added", "updated", "unchanged", "removed"))
    print(f"Read {read}. {args.store}: {done}.", *loader.log.problem_lines(), sep="\n")
    if args.dry_run:
        print("That was a dry run: the store is as it was.")


def delete_arguments(delete: argparse.ArgumentParser) -> None:
    delete.add_argument("--store", type=Path, required=True)
    delete.add_argument("--product", required=True, metavar="ID")
    delete.add_argument("--review", metavar="ID", help="only this review (default: the whole product)")
    add_kind(delete)


def delete(args: argparse.Namespace) -> None:
    if args.review is None and args.kind != REVIEW:
        raise InputError("--kind goes with --review")
    count = Store(args.store, None).delete(args.product, args.review, args.kind)
    print(f"Deleted {count:,} {args.kind if count == 1 else 'reviews'} of {args.product}.")
