"""moeqa index and delete."""

import argparse

from moeqa.errors import InputError
from moeqa.ingest.columns import Columns
from moeqa.ingest.files import FileLoader
from moeqa.ingest.moderation import Moderation
from moeqa.ingest.reviews import REVIEW
from moeqa.ingest.streams import require_file
from moeqa.predict.folder import load_encoder
from moeqa.store.database import Store
from moeqa.store.indexing import Import, Indexer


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


def delete(args: argparse.Namespace) -> None:
    if args.review is None and args.kind != REVIEW:
        raise InputError("--kind goes with --review")
    count = Store(args.store, None).delete(args.product, args.review, args.kind)
    print(f"Deleted {count:,} {args.kind if count == 1 else 'reviews'} of {args.product}.")
