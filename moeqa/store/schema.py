"""A store's tables, and how each earlier format is read and migrated."""

from moeqa.ingest.products import ID
from moeqa.store.identity import FORMAT_1_ORIGIN
from moeqa.store.sql import IDENTITY, STORED_COLUMNS

FORMAT = 3
APPLICATION_ID = int.from_bytes(b"MoEQ")
SECURE_DELETE = "PRAGMA main.secure_delete = ON"
BEGIN_READING, BEGIN_WRITING = "BEGIN", "BEGIN IMMEDIATE"
HEADER = """SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_master)
    FROM pragma_application_id, pragma_user_version"""
_COUNT_IN = """UPDATE products SET revision = random(),
    review_count = review_count + (new.kind = 'review' AND new.hidden IS NULL),
    next_position = max(next_position, new.position + 1) WHERE id = new.product_id;"""
_COUNT_OUT = """UPDATE products SET revision = random(),
    review_count = review_count - (old.kind = 'review' AND old.hidden IS NULL) WHERE id = old.product_id;"""
_FORMAT_2_TABLES = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    "CREATE TABLE main.settings (salt TEXT NOT NULL)",
    "INSERT INTO main.settings VALUES (:salt)",
    "CREATE TABLE main.origins (number INTEGER PRIMARY KEY, layout TEXT NOT NULL)",
    # A product's revision tells a running server that its cached sentences are stale.
    """CREATE TABLE main.products (
        id TEXT PRIMARY KEY, name TEXT, search TEXT NOT NULL, review_count INTEGER NOT NULL DEFAULT 0,
        next_position INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE main.names (
        name TEXT NOT NULL, kind INTEGER NOT NULL, product_id TEXT NOT NULL, PRIMARY KEY (name, kind)) WITHOUT ROWID""",
    """CREATE TABLE main.reviews (
        number INTEGER PRIMARY KEY AUTOINCREMENT, position INTEGER NOT NULL, product_id TEXT NOT NULL,
        kind TEXT NOT NULL, id TEXT, origin INTEGER NOT NULL, words TEXT NOT NULL, length INTEGER NOT NULL,
        reviewer TEXT, email TEXT, author TEXT, written TEXT, question TEXT, date TEXT, updated TEXT,
        source TEXT NOT NULL, rating REAL, helpful_votes INTEGER, total_votes INTEGER, encoder TEXT NOT NULL,
        text TEXT NOT NULL, sentences TEXT NOT NULL, vectors BLOB NOT NULL)""",
)
_FORMAT_2_INDEXES_AND_TRIGGERS = (
    "CREATE INDEX names_by_product ON names (product_id)",
    *(f"CREATE INDEX reviews_by_{key} ON reviews ({key})" for key in ("product_id", "id", "encoder")),
    *(
        f"""CREATE TRIGGER emptied_by_{change.split()[0].lower()} AFTER {change} ON reviews
        WHEN NOT EXISTS (SELECT 1 FROM reviews WHERE product_id = old.product_id)
        BEGIN DELETE FROM products WHERE id = old.product_id; END"""
        for change in ("DELETE", "UPDATE OF product_id")
    ),
)
_FORMAT_3_TABLES = (
    """pins (number INTEGER PRIMARY KEY AUTOINCREMENT, product_id TEXT NOT NULL, question TEXT NOT NULL,
        answer TEXT NOT NULL, verdict TEXT, date TEXT NOT NULL)""",
    """hidden (number INTEGER PRIMARY KEY AUTOINCREMENT, product_id TEXT NOT NULL, label TEXT NOT NULL,
        kind TEXT NOT NULL, date TEXT NOT NULL)""",
    # Each identity that a hidden review has had, by which it is known when it comes back. These hold no text.
    f"hidden_forms (hidden INTEGER NOT NULL, {IDENTITY.replace('product_id', 'product_id TEXT')})",
    """highlights (product_id TEXT NOT NULL, key TEXT NOT NULL, revision INTEGER NOT NULL, json TEXT NOT NULL,
        PRIMARY KEY (product_id, key))""",
    """questions (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, asked REAL NOT NULL, question TEXT NOT NULL,
        product_id TEXT, verdict TEXT NOT NULL, up INTEGER)""",
    "own_questions (question TEXT NOT NULL, product_id TEXT)",
    """search_arrays (number INTEGER PRIMARY KEY, product_id TEXT NOT NULL, stamp TEXT NOT NULL, name TEXT NOT NULL,
        data BLOB NOT NULL)""",
)
_DROP_QUOTES = "DELETE FROM highlights WHERE product_id = old.product_id;"
_FORMAT_3_ADDITIONS = (
    f"PRAGMA user_version = {FORMAT}",
    *(f"CREATE TABLE main.{table}" for table in _FORMAT_3_TABLES),
    "ALTER TABLE reviews ADD COLUMN hidden INTEGER",
    "CREATE INDEX reviews_by_hidden ON reviews (hidden) WHERE hidden NOT NULL",
    "CREATE INDEX questions_by_time ON questions (asked)",
    *(
        f"CREATE INDEX {table}_by_product ON {table} (product_id)"
        for table in ("pins", "hidden_forms", "questions", "search_arrays")
    ),
    f"CREATE TRIGGER added AFTER INSERT ON reviews BEGIN {_COUNT_IN} END",
    f"CREATE TRIGGER changed AFTER UPDATE ON reviews BEGIN {_COUNT_OUT} {_COUNT_IN} END",
    f"CREATE TRIGGER removed AFTER DELETE ON reviews BEGIN {_COUNT_OUT} {_DROP_QUOTES} END",
    f"""CREATE TRIGGER unquoted AFTER UPDATE ON reviews
        WHEN (new.text, new.product_id, new.hidden) IS NOT (old.text, old.product_id, old.hidden)
        BEGIN {_DROP_QUOTES} END""",
    f"""CREATE TRIGGER remembered AFTER UPDATE ON reviews WHEN new.hidden NOT NULL BEGIN
        INSERT INTO hidden_forms SELECT hidden, {IDENTITY} FROM reviews WHERE number = new.number
        EXCEPT SELECT * FROM hidden_forms WHERE product_id = new.product_id; END""",
    """CREATE TRIGGER revised AFTER UPDATE OF revision ON products
        BEGIN DELETE FROM search_arrays WHERE product_id = old.id; END""",
)
CREATE = (*_FORMAT_2_TABLES, *_FORMAT_2_INDEXES_AND_TRIGGERS, *_FORMAT_3_ADDITIONS)
SALT = "SELECT salt FROM settings"

# A reader sees an earlier format through temporary views and empty tables. The first writer migrates it.

_EMPTY_TABLES = tuple(f"CREATE TEMP TABLE {table}" for table in _FORMAT_3_TABLES)
_READ_FORMAT_2 = (
    *_EMPTY_TABLES,
    "CREATE TEMP VIEW reviews AS SELECT *, NULL AS hidden FROM main.reviews",
    """CREATE TEMP VIEW products AS SELECT id, name, folded(search) AS search, review_count, next_position, revision
        FROM main.products""",
)
_DROP_COUNTING = tuple(f"DROP TRIGGER {name}" for name in ("added", "changed", "removed"))
_MIGRATE_FORMAT_2 = (*_DROP_COUNTING, "UPDATE products SET search = folded(search)", *_FORMAT_3_ADDITIONS)


def _format_1_views(views: str, tables: str) -> tuple[str, ...]:
    """The arguments are prefixes of the names."""
    return (
        f"""CREATE TEMP VIEW {views}reviews AS SELECT number, position, product_id, kind_of(source) AS kind, id,
            {FORMAT_1_ORIGIN} AS origin, words_of(served(text, source)) AS words, length(text) AS length,
            salted(reviewer) AS reviewer, NULL AS email, NULL AS author, NULL AS written,
            question_key(served(text, source), source) AS question, NULL AS date, NULL AS updated, source, rating,
            helpful_votes, total_votes, served(text, source) AS text, sentences, vectors,
            iif(served(text, source) = text, (SELECT fingerprint FROM main.encoder), '') AS encoder, NULL AS hidden
        FROM main.{tables}reviews""",
        f"""CREATE TEMP VIEW {views}products AS SELECT id, name, folded(id || ' ' || coalesce(name, '')) AS search,
            (SELECT count(*) FROM main.{tables}reviews WHERE product_id = p.id AND kind_of(source) = 'review')
                AS review_count, next_position, revision
        FROM main.{tables}products p""",
        f"""CREATE TEMP VIEW {views}names AS SELECT id AS name, {ID} AS kind, id AS product_id
        FROM main.{tables}products""",
        f"CREATE TEMP VIEW {views}origins AS SELECT {FORMAT_1_ORIGIN} AS number, '' AS layout",
    )


_READ_FORMAT_1 = (*_EMPTY_TABLES, *_format_1_views("", ""))
_MIGRATE_FORMAT_1 = (
    *_DROP_COUNTING,
    *(f"ALTER TABLE {name} RENAME TO old_{name}" for name in ("reviews", "products")),
    *_format_1_views("new_", "old_"),
    *_FORMAT_2_TABLES,
    f"INSERT INTO reviews (number, {STORED_COLUMNS}) SELECT number, {STORED_COLUMNS} FROM new_reviews",
    *(f"INSERT INTO {name} SELECT * FROM new_{name}" for name in ("products", "names", "origins")),
    *(f"DROP VIEW new_{name}" for name in ("reviews", "products", "names", "origins")),
    *(f"DROP TABLE {name}" for name in ("old_reviews", "old_products", "encoder")),
    *_FORMAT_2_INDEXES_AND_TRIGGERS,
    *_FORMAT_3_ADDITIONS,
)
READ = {1: _READ_FORMAT_1, 2: _READ_FORMAT_2}
MIGRATE = {1: _MIGRATE_FORMAT_1, 2: _MIGRATE_FORMAT_2}
