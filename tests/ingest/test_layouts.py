"""Made-up rows in the layouts of public exports. tests/cases has more."""

import json

import pytest

from moeqa.errors import InputError
from moeqa.ingest.columns import Columns
from moeqa.ingest.files import FileLoader

TEXT, DAY = "It leaks.", "2026-01-31"
LAYOUTS = {
    "magento.csv": "review_id,entity_pk_value,created_at,status_id,title,nickname,detail,rating\n"
    f"1,7,{DAY},1,,Ada,{TEXT},4\n2,7,{DAY},2,,Bo,Held,1\n3,7,{DAY},3,,Cy,Refused,1",
    "okendo.csv": f"name,body,handle,productId,rating,dateCreated,isApproved\nAda,{TEXT},mug,7,4,{DAY},true\n"
    f"Bo,Held,mug,7,1,{DAY},false",
    "trustpilot.csv": "Review Id,Review Created (UTC),Review Stars,Review Title,Review Content,Product SKU,"
    f"Company Reply\nt1,{DAY} 10:00,4,,{TEXT},7,Sorry",
    "stamped.csv": f"product_id,product_handle,rating,author,body,created_at,published,reply\n7,mug,4,Ada,{TEXT},{DAY},"
    f"TRUE,Sorry\n7,mug,1,Bo,Held,{DAY},FALSE,",
    "stamped.json": {"data": [{"id": 1, "productId": 7, "reviewMessage": TEXT, "reviewRating": 4, "dateCreated": DAY}]},
    "woocommerce.csv": f"comment_post_ID,comment_content,comment_type,rating,comment_date\n7,{TEXT},review,4,{DAY}\n"
    f"812,Refunded to the card,order_note,,{DAY}",
    "fine-food.csv": f"Id,ProductId,UserId,Score,Time,Summary,Text\n1,7,u,4,1769817600,,{TEXT}",
    "alexa.tsv": f"rating\tdate\tsku\tverified_reviews\tfeedback\n4\t31-Jan-26\t7\t{TEXT}\t1",
    "bazaarvoice.json": {
        "Includes": {"Products": {"7": {"Description": "A mug."}}},
        "Results": [
            {"Id": "1", "ProductId": "7", "ReviewText": TEXT, "Rating": 8, "RatingRange": 10, "Pros": None}
            | {"SubmissionTime": f"{DAY}T10:00:00.000+00:00", "ClientResponses": [{"Response": "Sorry"}]},
            {"Id": "2", "ProductId": "7", "ReviewText": "Held", "ModerationStatus": "SUBMITTED"},
        ],
    },
    "bazaarvoice.xml": '<Feed xmlns="urn:feed"><Product id="7"><ExternalId>7</ExternalId><Reviews>'
    f'<Review id="1" removed="false"><ReviewText>{TEXT}</ReviewText><Rating>4</Rating><SubmissionTime>{DAY}'
    '</SubmissionTime></Review><Review id="2" removed="true"><ReviewText>Gone</ReviewText></Review>'
    "</Reviews></Product></Feed>",
    "powerreviews.json": {
        "name": "review",
        "results": [
            {
                "page_id": "7",
                "reviews": [
                    {
                        "ugc_id": 1,
                        "details": {"comments": TEXT, "created_date": 1769817600000},
                        "metrics": {"rating": 4},
                    }
                ],
            }
        ],
    },
    "powerreviews.csv": f"Page ID,Review Headline,Review Comments,Review Rating,Created Date\n7,,{TEXT},4,{DAY}",
    "yotpo.json": {
        "status": {"code": 200, "message": "OK"},
        "response": {
            "products": [{"id": 31, "domain_key": "7"}, {"id": 32, "domain_key": "8"}],
            "reviews": [
                {"id": 1, "product_id": 31, "score": 4, "content": TEXT, "created_at": DAY}
                | {"comment": {"content": "Sorry"}},
                {"id": 2, "product_id": 32, "score": 1, "content": "Gone", "deleted": True},
            ],
        },
    },
    "judgeme.json": {
        "reviews": [
            {"id": 1, "body": TEXT, "rating": 4, "product_external_id": 7, "created_at": DAY, "hidden": False}
            | {"curated": "not-yet", "published": True, "reviewer": {"id": 5, "name": "Ada"}}
        ]
    },
    "magento-grid.csv": f"ID,Created At,Status,Nickname,Review,Visibility,Type,SKU,Rating\n1,{DAY},Approved,Ada,{TEXT},"
    f"Main Website,Guest,7,4\n2,{DAY},Not Approved,Bo,Held,Main Website,Customer,7,1",
    "magento.json": [
        {"entity_pk_value": 7, "nickname": "Ada", "detail": TEXT, "review_status": 1, "created_at": DAY}
        | {"ratings": [{"value": 4}]},
        {"entity_pk_value": 7, "nickname": "Bo", "detail": "Held", "review_status": 2},
    ],
    "magento-graphql.json": {
        "sku": "7",
        "reviews": {"items": [{"average_rating": 80, "summary": "", "text": TEXT, "created_at": DAY, "nickname": "A"}]},
    },
    "prestashop.csv": f"id_product_comment;id_product;content;grade;validate;date_add\n1;7;{TEXT};4;1;{DAY}\n"
    f"2;7;Held;1;0;{DAY}",
    "shopware.json": [{"productId": "7", "content": TEXT, "points": 4, "comment": "Sorry", "createdAt": DAY}],
    "mongodb.json": [
        {"_id": {"$oid": "a1"}, "sku": "7", "text": TEXT, "rating": {"$numberInt": "4"}, "createdAt": {"$date": DAY}},
        {"_id": {"$oid": "a2"}, "sku": "7", "text": "Gone", "deletedAt": {"$date": {"$numberLong": "1769817600000"}}},
    ],
    "page.jsonld": {
        "@graph": [
            {"@type": "Organization", "name": "Shop", "description": "We sell mugs."},
            {"@type": "Review", "itemReviewed": {"sku": "7"}, "reviewBody": TEXT, "datePublished": DAY}
            | {"reviewRating": {"ratingValue": "80", "bestRating": "100"}},
        ]
    },
}


def read(write, content, name="a.csv", **options):
    loader = FileLoader(**options)
    path = write(name, content if isinstance(content, str) else json.dumps(content))
    return list(loader.reviews([path])), loader.log.problem_lines()


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_its_one_published_review(write, name):
    reviews, _ = read(write, LAYOUTS[name], name)
    assert [(r.product_id, r.text, r.rating, r.date) for r in reviews] == [("7", TEXT, 4, DAY)]


def test_a_review_in_googles_feed_belongs_to_each_of_its_products(write):
    products = "".join(f"<product><product_ids><skus><sku>{sku}</sku></skus></product_ids></product>" for sku in "AB")
    feed = (
        '<feed><reviews><review><content>Fine.</content><ratings><overall min="1" max="10">4</overall></ratings>'
        f"<pros><pro>Light</pro><pro>Cheap</pro></pros><products>{products}</products></review></reviews></feed>"
    )
    expected = [(sku, "Fine.\nPros: Light\nPros: Cheap", 2) for sku in "AB"]
    assert [(r.product_id, r.text, r.rating) for r in read(write, feed, "a.xml")[0]] == expected


def test_every_sentence_of_a_con_says_that_it_is_one(write):
    (review,), _ = read(write, "sku,pros,cons\nA,Pros: Price,The battery. Its weight.\n")
    assert review.sentences() == ["Pros: Price", "Cons: The battery.", "Cons: Its weight."]


@pytest.mark.parametrize(
    ("header", "cells", "stars"),
    [
        ("rating", [2] * 1500 + [9] * 500, [1] * 1500 + [4.5] * 500),
        ("rating", [5, 60, 100], [0.25, 3, 5]),
        ("rating", [5, 4, 45], [5, 4, None]),
        ("rating", ["4/5", 8], [4, 4]),
        ("Score (out of 10)", [2, 4], [1, 2]),
    ],
    ids=["ten", "hundred", "a slip", "stated in a cell", "stated in the header"],
)
def test_ratings_are_scaled_for_their_column(write, header, cells, stars):
    reviews, _ = read(write, f"sku,text,{header}\n" + "".join(f"A,Red,{cell}\n" for cell in cells))
    assert [review.rating for review in reviews] == stars


@pytest.mark.parametrize("rating", ["positive", {"fit": 4}])
def test_an_unusable_rating_is_reported(write, rating):
    (review,), problems = read(write, [{"sku": "A", "text": "Red", "ratings": rating}], "a.json")
    assert (review.rating, problems) == (None, ["1 kept without a value, the rating is not a number: a.json:1"])


@pytest.mark.parametrize(
    ("column", "shown", "withheld"),
    [
        ("state", "CA", "under_moderation"),
        ("Visible", "Yes", "0.0"),
        ("is_spam", "False", "TRUE"),
        ("deleted_at", "NULL", "2026-01-31 10:00:00"),
        ("author_type", "verified_buyer", "Store Owner"),
        ("source", "web", "reply"),
        ("comment_status", "approved", "spam"),
        ("Published Status", "Published", "Unpublished"),
        ("show_on_site", "yes", "no"),
        ("marked_as_spam", "0", "1"),
        ("is_hidden_by_admin", "0", "1"),
        ("is_owner_reply", "0", "1"),
        ("in_reply_to_id", "", "4"),
        ("reviewer_type", "customer", "merchant"),
        ("kind", "review", "admin_reply"),
    ],
)
def test_any_column_that_withholds_a_row_counts(write, column, shown, withheld):
    reviews, _ = read(write, f"sku,text,status,{column}\nA,Red,ok,{shown}\nA,Secret,ok,{withheld}\n")
    assert [review.text for review in reviews] == ["Red"]


@pytest.mark.parametrize(
    "mark",
    [
        {"moderation": {"status": "rejected"}},
        {"status": {"id": 2, "name": "Pending"}},
        {"flags": {"spam": True}},
        {"author": {"name": "Bo", "role": "admin"}},
        {"parent_id": 1, "rating": None},
    ],
    ids=str,
)
def test_an_object_or_a_parent_withholds_a_row(write, mark):
    rows = [{"sku": "A", "text": "Red", "parent_id": 9, "rating": 5}, {"sku": "A", "text": "Secret"} | mark]
    assert [review.text for review in read(write, rows, "a.json")[0]] == ["Red"]


@pytest.mark.parametrize(
    ("header", "cells", "shown"),
    [
        ("approved", ["checked", ""], "0"),
        ("published_at", ["", "2 days ago"], "1"),
        ("published", ["", ""], "01"),
        ("published", ["TRUE", "", "FALSE"], "01"),
        ("published_at,status", [f"{DAY},ok", ",ok"], "01"),
    ],
)
def test_a_blank_withholds_only_in_a_column_that_never_says_no(write, header, cells, shown):
    reviews, _ = read(write, f"sku,text,{header}\n" + "".join(f"A,{n},{cell}\n" for n, cell in enumerate(cells)))
    assert "".join(review.text for review in reviews) == shown


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Comment Public", "false"),
        ("post_status,comment_status", "publish,open"),
        ("statusCode,display,pro", "200,OLED,true"),
    ],
)
def test_columns_about_other_things_change_nothing(write, header, cells):
    assert [review.text for review in read(write, f"sku,text,{header}\nA,Red,{cells}\n")[0]] == ["Red"]


def test_a_reviews_description_is_not_the_products(write):
    page = {"@type": "Product", "sku": "A", "review": [{"@type": "Review", "description": "Ask jo@example.com"}]}
    assert [(r.source, r.text) for r in read(write, page, "a.json")[0]] == [("review", "Ask [email]")]


def test_pros_and_cons_among_powerreviews_properties(write):
    properties = [{"key": "size", "value": ["M"]}, {"key": "cons", "value": ["Loud", "Slow"]}]
    (review,), _ = read(write, [{"page_id": "A", "details": {"comments": "Red.", "properties": properties}}], "a.json")
    assert review.text == "Red.\nCons: Loud\nCons: Slow"


def test_a_column_that_is_no_status_can_be_ignored(write):
    export = "sku,text,state\nA,Red,Texas\n"
    with pytest.raises(InputError, match=r"a\.csv:2: column 'state' holds 'Texas'.*--column status="):
        read(write, export)
    assert read(write, export, columns=Columns({"status": ""}))[0][0].text == "Red"


def test_a_catalogue_with_average_ratings_casts_no_votes(write):
    (listing,), _ = read(write, "sku,description,overall_rating,price,type\nA,Tin. Call 415-555-0123,4.2,9,Note\n")
    assert (listing.source, listing.text) == ("description", "Tin. Call 415-555-0123")


def test_a_withheld_answer_inside_a_question(write):
    answers = [{"text": "Yes", "status": "published"}, {"text": "Secret", "status": "pending"}]
    reviews, _ = read(write, {"sku": "A", "questions": [{"question": "Big?", "answers": answers}]}, "a.json")
    assert [review.text for review in reviews] == ["Q: Big? A: Yes"]
