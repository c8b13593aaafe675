"""The statements that read, delete and import reviews."""

from functools import cache

from moeqa.store.identity import Identity

REVIEW_COLUMNS = ("id", "text", "rating", "helpful_votes", "total_votes", "reviewer", "source", "date")
IDENTITY = ", ".join(Identity._fields[1:])
_TRACKED = f"{IDENTITY}, date, updated, source"
_CONTENT = "text, rating, helpful_votes, total_votes"
_ENCODED = "encoder, sentences, vectors"
STORED_COLUMNS = f"position, {_TRACKED}, {_CONTENT}, {_ENCODED}"


def _of(table: str, columns: str) -> str:
    return ", ".join(f"{table}.{column}" for column in columns.split(", "))


def _marks(columns: str) -> str:
    return ", ".join(f":{column}" for column in columns.split(", "))


# Asking and deleting

PRODUCT = """SELECT id, revision FROM products WHERE id = coalesce(
    (SELECT id FROM products WHERE id = ?1), (SELECT product_id FROM names WHERE name = ?1 ORDER BY kind))"""
# The neighbours in id order and the products that contain it: enough to suggest from, at any size.
_LIVE_NAMES = "SELECT n.name FROM names n CROSS JOIN products ON id = product_id"
NEAR_NAMES = f"""SELECT * FROM ({_LIVE_NAMES} WHERE n.name > ?1 ORDER BY 1 LIMIT 1000)
    UNION SELECT * FROM ({_LIVE_NAMES} WHERE n.name < ?1 ORDER BY 1 DESC LIMIT 1000)
    UNION SELECT * FROM (SELECT id FROM products WHERE instr(search, folded(?1)) LIMIT 100)"""
SOME_PRODUCTS = "SELECT id FROM products LIMIT 3"
_MATCHING = "FROM products WHERE NOT EXISTS (SELECT 1 FROM json_each(:words) WHERE NOT instr(search, value))"
FIND_PRODUCTS = f"""SELECT id, name, review_count {_MATCHING}
    ORDER BY id = :query DESC, review_count DESC, id LIMIT :limit OFFSET :offset"""
COUNT_PRODUCTS = f"SELECT count(*) {_MATCHING}"
PROBE = """SELECT length(vectors), revision FROM reviews LEFT JOIN products ON products.id = product_id
    WHERE number IN ((SELECT min(number) FROM reviews), (SELECT max(number) FROM reviews))"""
SERVED_COLUMNS = (*REVIEW_COLUMNS, "email", "author")
REVIEWS = f"""SELECT number, position, hidden, {_ENCODED}, {", ".join(SERVED_COLUMNS)} FROM reviews
    WHERE product_id = ? ORDER BY position"""
DELETE_REVIEW = "DELETE FROM reviews WHERE number = ?"
FORGET_PRODUCT = (
    # It may come back under any of its names.
    f"""INSERT INTO hidden_forms SELECT hidden, name, {_of("f", IDENTITY.removeprefix("product_id, "))}
        FROM hidden_forms f JOIN names USING (product_id) WHERE product_id = ?1 EXCEPT SELECT * FROM hidden_forms""",
    *(f"DELETE FROM {table} WHERE product_id = ?" for table in ("names", "questions")),
)

# Encoding again

ALL_REVIEWS = "SELECT number FROM reviews"
STALE_REVIEWS = "SELECT number FROM reviews WHERE encoder < :own OR encoder > :own"
TEXT = "SELECT number, text, source FROM reviews WHERE number = ?"
SET_VECTORS = f"UPDATE reviews SET ({_ENCODED}) = ({_marks(_ENCODED)}) WHERE number = :number"

# Planning an import, in temporary tables. `incoming` and `contents` hold the files' rows. The `ledger` has a line for
# each stored review that these could be, and for each new one: what it will be, and which file and row said so last.

_KEYS = """occasion AS (coalesce(question, coalesce(reviewer, email) || substr(written, 1, 10))),
    listing AS (iif(kind = 'description', source, NULL))"""
START_PLAN = (
    "PRAGMA temp.journal_mode = OFF",
    "PRAGMA temp.cache_size = -16000",
    f"""CREATE TEMP TABLE incoming (number INTEGER PRIMARY KEY, file, layout, names, withdrawn, is_placed,
        {_TRACKED}, unique_id, movable_id, {_KEYS})""",
    f"CREATE TEMP TABLE contents (number INTEGER PRIMARY KEY, product_name, {_CONTENT})",
    f"""CREATE TEMP TABLE ledger (number INTEGER PRIMARY KEY, stored, file DEFAULT -1, entry, removed DEFAULT 0,
        change, {_TRACKED}, {_KEYS})""",
    "CREATE TEMP TABLE spellings (names PRIMARY KEY, product_id, product_name, has_text)",
    "CREATE TEMP TABLE renames (old PRIMARY KEY, new)",
    "CREATE TEMP TABLE new_names (name, kind, product_id, PRIMARY KEY (name, kind))",
    "CREATE INDEX temp.incoming_by_file ON incoming (file, layout, withdrawn)",
    "CREATE INDEX temp.ledger_by_words ON ledger (words, product_id, id, reviewer, email, author, written, file)",
    *(
        f"CREATE INDEX temp.ledger_by_{key} ON ledger ({key}, product_id) WHERE {key} NOT NULL"
        for key in ("id", "occasion", "listing")
    ),
)
_STAGED = f"number, file, layout, names, withdrawn, movable_id, {_TRACKED}"
STAGE_ROW = f"INSERT INTO incoming ({_STAGED}) VALUES ({_marks(_STAGED)})"
STAGE_CONTENT = f"INSERT INTO contents VALUES (:number, :product_name, {_marks(_CONTENT)})"
STAGE_SPELLING = """INSERT INTO spellings (names, product_name, has_text) VALUES (:names, :product_name, NOT :withdrawn)
    ON CONFLICT DO UPDATE SET product_name = coalesce(:product_name, product_name),
        has_text = has_text OR NOT :withdrawn"""
SPELLINGS = "SELECT rowid AS number, names FROM spellings WHERE rowid > :after ORDER BY rowid LIMIT 1000"
NAMESAKES = """SELECT product_id, kind, name FROM names
    WHERE product_id IN (SELECT product_id FROM names WHERE name = ?)"""
SET_PRODUCT = "UPDATE spellings SET product_id = ? WHERE rowid = ?"
ADD_NAME = "INSERT OR IGNORE INTO new_names VALUES (?, ?, ?)"
ADD_RENAME = "INSERT INTO renames VALUES (?, ?)"
PLACE_ROWS = (
    "UPDATE incoming SET product_id = (SELECT product_id FROM spellings WHERE names = incoming.names)",
    "CREATE INDEX temp.incoming_by_id ON incoming (id, product_id, file) WHERE id NOT NULL",
)
# Pages of an export overlap. A customer's double post stays published if either copy is.
DROP_REPEATS = """DELETE FROM incoming WHERE coalesce(id, reviewer) NOT NULL AND number NOT IN (
    SELECT max(number) FROM incoming WHERE coalesce(id, reviewer) NOT NULL
    GROUP BY file, layout, product_id, kind, id, words, reviewer, email, author, written, id IS NULL AND withdrawn)"""
MARK_UNIQUE_IDS = """UPDATE incoming AS own SET unique_id = id WHERE id NOT NULL AND NOT EXISTS (
    SELECT 1 FROM incoming WHERE id = own.id AND product_id IS own.product_id AND file = own.file
        AND kind = own.kind AND layout = own.layout AND number != own.number)"""
OPEN_LEDGER = f"""INSERT INTO ledger (stored, {_TRACKED})
    SELECT number, coalesce((SELECT new FROM renames WHERE old = product_id), product_id),
        {_TRACKED.removeprefix("product_id, ")} FROM reviews WHERE number IN (
        SELECT number FROM reviews WHERE product_id IN (SELECT product_id FROM spellings UNION SELECT old FROM renames)
        UNION SELECT number FROM reviews WHERE id IN (SELECT id FROM incoming)) ORDER BY number"""
ORIGINS = "SELECT number, layout FROM origins"
HAS_LEDGER = "SELECT EXISTS (SELECT 1 FROM ledger)"
HAS_ROWS = "SELECT EXISTS (SELECT 1 FROM incoming WHERE product_id NOT NULL OR id NOT NULL)"
LAYOUTS = "SELECT DISTINCT layout FROM incoming WHERE file = ?"
UNPLACED = f"""SELECT number, {_TRACKED}, withdrawn, unique_id, movable_id, occasion, listing FROM incoming
    WHERE file = :file AND layout = :layout AND withdrawn = :withdrawn AND is_placed IS NULL AND number > :after
    ORDER BY number LIMIT 1000"""
ROW_TEXT = "SELECT text FROM contents WHERE number = ?"


@cache
def candidates(keys: tuple[str, ...]) -> str:
    """The lines that this file has not taken yet, with a row's values of `keys`."""
    first = {"unique_id": "id", "movable_id": "id"}.get(keys[0], keys[0])
    equal = "".join(f" AND {key} IS :{key}" for key in keys[1:])
    index = "words" if "words" in keys else first
    return f"""SELECT number, {_TRACKED} FROM ledger INDEXED BY ledger_by_{index}
        WHERE {first} = :{keys[0]}{equal} AND kind = :kind AND file < :file"""


MARK_PLACED = "UPDATE incoming SET is_placed = 1 WHERE number = :number"
KEEP_LINE = "UPDATE ledger SET file = :file WHERE number = :line"
REMOVE_LINE = "UPDATE ledger SET file = :file, removed = 1 WHERE number = :line"
# An export with fewer columns does not make the store forget who wrote a review, or when.
_REMEMBERED = ("id", "reviewer", "email", "author", "written", "date", "updated")
REVISE_LINE = f"""UPDATE ledger SET file = :file, entry = :number, removed = 0, product_id = :product_id,
    origin = iif(:id IS NULL AND id NOT NULL, origin, :origin), words = :words, length = :length, question = :question,
    source = :source, {", ".join(f"{name} = coalesce(:{name}, {name})" for name in _REMEMBERED)} WHERE number = :line"""
ADD_LINES = f"""INSERT INTO ledger (file, entry, {_TRACKED})
    SELECT file, number, {_TRACKED.replace("origin", ":origin")} FROM incoming
    WHERE file = :file AND layout = :layout AND NOT withdrawn AND is_placed IS NULL ORDER BY number"""
REMOVE_OLD_LISTINGS = """UPDATE ledger SET removed = 1 WHERE listing NOT NULL AND file < :file
    AND (listing, product_id) IN (SELECT listing, product_id FROM incoming WHERE file = :file AND listing NOT NULL)"""
REMOVE_UNMENTIONED = """UPDATE ledger SET removed = 1
    WHERE file < 0 AND product_id IN (SELECT product_id FROM spellings WHERE has_text)"""
_COMPARED = _TRACKED.replace("origin, ", "").removeprefix("product_id, ")
CLASSIFY = f"""UPDATE ledger SET change = CASE
    WHEN removed THEN iif(stored IS NULL, NULL, 'removed')
    WHEN stored IS NULL THEN 'added'
    WHEN entry IS NULL THEN iif(file < 0, NULL, 'unchanged')
    ELSE coalesce((SELECT CASE WHEN r.text != c.text THEN 'rewritten'
        WHEN coalesce((SELECT new FROM renames WHERE old = r.product_id), r.product_id) != ledger.product_id
        THEN 'updated'
        WHEN ({_of("r", _COMPARED)}, {_of("r", _CONTENT)}) IS ({_of("ledger", _COMPARED)}, {_of("c", _CONTENT)})
        THEN iif(r.origin = ledger.origin, 'unchanged', 'renumbered') ELSE 'updated' END
        FROM reviews r, contents c WHERE r.number = stored AND c.number = entry), 'unchanged') END"""
CHANGES = "SELECT change, count(*) FROM ledger WHERE change NOT NULL GROUP BY change"
# A description that the files replace is no loss.
LOSSES = "SELECT count(*) FROM ledger WHERE change = 'removed' AND kind != 'description'"
DOUBTS = """SELECT count(*) FROM ledger own WHERE change = 'added' AND id NOT NULL AND EXISTS (
    SELECT 1 FROM ledger INDEXED BY ledger_by_id
    WHERE id = own.id AND product_id = own.product_id AND kind = own.kind AND file < own.file AND NOT removed)"""
REVIEW_COUNT = "SELECT count(*) FROM reviews"
_PLANNED = f"l.number, stored, change, {_of('l', _TRACKED)}, product_name, {_CONTENT}"
WRITES = f"""SELECT {_PLANNED} FROM ledger l JOIN contents c ON c.number = entry
    WHERE change NOT IN ('unchanged', 'removed') AND l.number > :after ORDER BY l.number LIMIT 1000"""
REMOVALS = "SELECT stored FROM ledger WHERE change = 'removed'"
RENAMES = "SELECT old, new FROM renames"
NEW_NAMES = "SELECT name, kind, product_id FROM new_names"
PRODUCT_TITLES = """SELECT product_id, product_name FROM spellings
    UNION ALL SELECT product_id, NULL FROM new_names WHERE product_id NOT IN (SELECT product_id FROM spellings)"""

# Carrying a plan out

ADD_ORIGIN = "INSERT OR IGNORE INTO origins VALUES (?, ?)"
SET_NAME = "INSERT OR REPLACE INTO names VALUES (?, ?, ?)"
ADD_PRODUCT = "INSERT OR IGNORE INTO products (id, search) VALUES (:product_id, folded(:product_id))"
_THE_SHOPS_OWN = ("pins", "hidden", "hidden_forms")
RENAME_PRODUCT = (
    "INSERT OR IGNORE INTO products (id, name, search) SELECT :new, name, search FROM products WHERE id = :old",
    *(
        f"UPDATE {table} SET product_id = :new WHERE product_id = :old"
        for table in ("names", "questions", "own_questions", *_THE_SHOPS_OWN)
    ),
    "UPDATE reviews SET product_id = :new, position = position + :offset WHERE product_id = :old",
)
# A deleted product may come back with its former id as one of its other names.
ADOPT = tuple(
    f"""UPDATE {table} AS own SET product_id = (SELECT product_id FROM names WHERE name = own.product_id ORDER BY kind)
    WHERE product_id NOT IN (SELECT id FROM products) AND product_id IN (SELECT name FROM names)"""
    for table in _THE_SHOPS_OWN
)
LAST_NUMBER = "SELECT coalesce(max(number), 0) FROM reviews"
NEXT_POSITION = "SELECT coalesce((SELECT next_position FROM products WHERE id = :new), 0)"
_NEXT_POSITION = "(SELECT next_position FROM products WHERE id = :product_id)"
_WRITTEN = f"{_TRACKED}, {_CONTENT}"
ADD_REVIEW = f"""INSERT INTO reviews ({STORED_COLUMNS})
    VALUES ({_NEXT_POSITION}, {_marks(_WRITTEN)}, {_marks(_ENCODED)})"""
UPDATE_REVIEW = f"""UPDATE reviews SET position = iif(product_id = :product_id, position, {_NEXT_POSITION}),
    ({_WRITTEN}) = ({_marks(_WRITTEN)}) WHERE number = :stored"""
SET_TITLE = """UPDATE products SET name = coalesce(?2, name), search = folded(
    coalesce((SELECT group_concat(name, ' ') FROM names WHERE product_id = ?1), id) || ' ' || coalesce(?2, name, ''))
    WHERE id = ?1"""
