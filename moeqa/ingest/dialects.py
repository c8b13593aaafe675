"""The names that exports give to each field, best first, in lower case and without spaces or punctuation.

A dot leads into a nested object, as in `details.comments`.
"""

from dataclasses import dataclass, field
from typing import Any


def _spelt(starts: str, ends: str) -> str:
    """Each start with each end, where "-" stands for none."""
    return "".join(f"{start}{end} " for start in starts.split() for end in ends.split()).replace("-", "")


_FLAG = "- is review flags. moderation."  # not "comment": Yotpo's "Comment Public" is about the shop's reply
ALIASES = {
    # The product
    "product_id": "productid commentpostid productexternalid itemid pageid productpageid details.productpageid "
    "clothingid entitypkvalue shopifyproductid domainkey product.id product.productid product.externalid "
    "itemreviewed.productid idproduct",
    "parent_id": "parentasin productparent parentproductid productparentid parentsku itemgroupid productgroupid "
    "inproductgroupwithid",
    "sku": "asin productsku sku variantsku childasin productcode productnumber product.sku itemreviewed.sku "
    "productids.skus.sku productids.asins.asin",
    "skus": "asins skus",
    "handle": "producthandle handle productslug product.handle",
    "product": "product item productname producttitle product.name itemreviewed.name productids.gtins.gtin gtin",
    "product_name": "producttitle productname originalproductname product.name itemreviewed.name producthandle handle",
    # The review
    "id": "reviewid reviewsid commentid ugcid merchantreviewid idproductcomment answerid id",
    "text": "reviewtext reviewbody reviewcontent reviewmessage commentcontent body review text content comment "
    "comments reviewstext customerreview reviewcomment reviewcomments reviewdescription reviewdetail verifiedreviews "
    "details.comments reviews feedback message",
    "title": "reviewtitle reviewheadline reviewheading reviewsummary summary headline details.headline reviewstitle "
    "title subject",
    "pros": "pros.pro pros reviewpros advantages positivenotes.itemlistelement.name details.properties.pros",
    "cons": "cons.con cons reviewcons disadvantages negativenotes.itemlistelement.name details.properties.cons",
    "rating": "rating starrating reviewscore reviewrating.ratingvalue reviewrating overall stars score reviewsrating "
    "reviewstars ratingvalue overallrating rate userrating metrics.rating ratings.overall ratings.value rating.value "
    "ratings reviewstarrating star",
    "best_rating": "bestrating reviewrating.bestrating ratingrange ratingscale maxrating ratings.overall.max",
    "helpful_votes": "helpfulvotes helpfulvote helpful helpfulnessnumerator vote thumbsup votesup reviewvotesup "
    "helpfulcount reviewsnumhelpful positivefeedbackcount totalpositivefeedbackcount totalposfeedbackcount "
    "reviewvotes metrics.helpfulvotes",
    "total_votes": "totalvotes helpfulnessdenominator totalfeedbackcount",
    "source": "source",
    "date": "unixtime answertime answerdate answeredat unixreviewtime reviewdate reviewcreationdate commentdate "
    "timestamp date createdat datecreated createddate details.createddate datepublished reviewtimestamp reviewsdate "
    "reviewcreatedutc submissiontime submissiondate reviewtime dateadded dateadd created publishedat time",
    "updated": "updatedat dateupdated updateddate details.updateddate datemodified modifiedat lastmodificationtime",
    # Its writer
    "reviewer_id": "reviewerid userid customerid authorid reviewuserid reviewer.reviewerid reviewer.id user.userid "
    "consumer.id idcustomer",
    "email": "email revieweremail commentauthoremail authoremail customeremail useremail reviewemail consumeremail "
    "reviewer.email",
    "author": "reviewername author authorname commentauthor customername consumername nickname usernickname username "
    "reviewusername reviewsusername displayname profilename reviewer author.name reviewer.name user.displayname "
    "consumer.displayname details.nickname",
    # Whether the shop shows it. Every one of these columns counts, not only the best.
    "status": _spelt(
        "- review comment answer moderation moderated moderator approval publish published publication",
        "status state statusname",
    )
    + _spelt("status. state. moderation. reviewstatus. moderationstatus.", "status state name label value")
    + "commentapproved curated moderation approval visibility",
    "status_id": "statusid",
    "published": _spelt(_FLAG, "published publish approved visible public active live enabled displayed")
    + _spelt("show shown display displayed visible", "onsite onwebsite onstore onstorefront")
    + "show shown validate publishedat approvedat",
    "hidden": _spelt(
        f"{_FLAG} markedas",
        "hidden hide spam deleted removed archived private rejected unpublished pending draft internal trashed "
        "disabled blocked",
    )
    + _spelt("deleted hidden removed archived rejected unpublished trashed", "at")
    + _spelt("hidden ishidden deleted isdeleted", "byadmin bymoderator"),
    "reply": _spelt("is isshop isstore isowner isadmin ismerchant isseller", "reply response")
    + _spelt("is", "storeowner shopowner merchant admin staff")
    + _spelt("inreplyto replyto parentreview parentcomment", "- id")
    + "commentparent parent parentid",
    "role": _spelt("- comment record row entry review post author user reviewer author. user. reviewer.", "type role")
    + "kind source commentagent commentauthor",
    # Catalogues
    "description": "productdescription description bodyhtml",
    "features": "features feature bulletpoints",
    "details": "details",
    "price": "price retailprice regularprice variantprice",
    # Questions
    "question": "questiontext question questioncontent questionbody questions",
    "answer": "answertext answer answercontent answerbody answers",
    "question_type": "questiontype",
    "answer_type": "answertype",
    "answerer_id": "answererid answeredby answerer",
    "category": "category",
    "snippets": "reviewsnippets",
}
PRODUCT_FIELDS = ("product_id", "parent_id", "sku", "skus", "handle", "product")
MODERATION_FIELDS = ("status", "status_id", "published", "hidden", "reply", "role")

# The keys under which XML, MongoDB, JSON-LD and WordPress wrap a plain value.
OWN_TEXT = "#text"  # an XML element's text, beside its attributes
VALUE_KEYS = (OWN_TEXT, "$oid", "$date", "$numberInt", "$numberLong", "$numberDouble", "@value", "rendered")

VARIANT_ALIASES = {
    "parent": "parent parentid parentasin parentsku parentproductid productparent productid product handle",
    "variant": "variant variantid variantsku child childid childasin childsku asin sku productid",
}


@dataclass(frozen=True)
class Dialect:
    """A layout that gives a common name another meaning. It applies to a record that has all the `signs`."""

    signs: str
    aliases: dict[str, str] = field(default_factory=dict)  # in place of those fields' ALIASES
    fixed: dict[str, Any] = field(default_factory=dict)


_FIVE_STARS = {"best_rating": 5}
# As in "Rating (out of 10)", "Score /100" and "Stars (1-5)".
_SCALES_IN_HEADERS = {"outof5": 5, "outof10": 10, "outof100": 100, "10": 10, "100": 100, "percent": 100}
_SCALES_IN_HEADERS |= {"15": 5, "110": 10, "010": 10, "0100": 100}
DIALECTS = (
    # Amazon
    Dialect("asin overall", fixed=_FIVE_STARS),
    Dialect("parentasin rating", fixed=_FIVE_STARS),
    Dialect("reviewheadline starrating", fixed=_FIVE_STARS),
    # Datafiniti, where `id` and `name` are the product's
    Dialect("reviewstext", {"id": "reviewsid", "skus": "asins id", "product_name": "name"}),
    # Magento
    Dialect("detail title", {"text": "detail"}),
    Dialect("detail nickname", {"text": "detail"}),
    *(
        Dialect(f"{status} {sign}", {"status": "", "status_id": status})
        for status in ("status", "reviewstatus")
        for sign in ("ratingcode", "detail", "sku review customername", "sku review nickname")
    ),
    Dialect("averagerating nickname summary", {"rating": "rating averagerating"}),
    # PrestaShop and Shopware
    Dialect("content grade", {"rating": f"{ALIASES['rating']} grade"}),
    Dialect("content points", {"rating": f"{ALIASES['rating']} points"}),
    # Shopify's and WooCommerce's lists of products, where `id` is the product's
    Dialect("id bodyhtml", {"product_id": "productid id", "id": "", "skus": "variants.sku"}),
    Dialect("id sku shortdescription", {"product_id": "productid id", "id": "", "parent_id": "parent"}),
    # WordPress's posts, where `comment_status` says whether they take comments
    Dialect("commentstatus poststatus", {"status": "poststatus"}),
    # Okendo and others that call the writer `name`
    *(Dialect(f"name {sign}", {"author": f"{ALIASES['author']} name"}) for sign in ("body", "email")),
    # schema.org, where `name` is a review's title
    Dialect("name reviewbody author", {"title": "headline name"}),
    Dialect("name reviewrating author", {"title": "headline name"}),
    Dialect("pro con", {"pros": "pro", "cons": "con"}),
    Dialect("name description", {"product_name": f"{ALIASES['product_name']} name"}),
    *(
        Dialect(word + scale, {"rating": word + scale}, {"best_rating": best})
        for word in ("rating", "score", "stars")
        for scale, best in _SCALES_IN_HEADERS.items()
    ),
)
