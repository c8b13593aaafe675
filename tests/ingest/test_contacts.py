import pytest
from hypothesis import given
from hypothesis import strategies as st

from moeqa.ingest.contacts import mask_contacts


@pytest.mark.parametrize(
    ("lead", "contact", "mask"),
    [
        ("Write to", "jo.b+shop@mail.example.co.uk", "[email]"),
        ("I am", "jo [at] example [dot] com", "[email]"),
        ("Questions?", "(415) 555-0123", "[phone]"),
        ("Try", "1-800-555-0199", "[phone]"),
        ("Try", "415.555.0123", "[phone]"),
        ("I am", "o'neil@163.example.com", "[email]"),
        ("Try", "415/555-0123", "[phone]"),
        ("Try", "415\u2011555\u20110123", "[phone]"),
        ("Try", "415-555-0123x12", "[phone]"),
        ("Try", "415 555 0123", "[phone]"),
        ("Try", "+44 20 7946 0958", "[phone]"),
        ("Try", "020 7946 0958", "[phone]"),
        ("Call me on", "555-0100", "[phone]"),
        ("My number is", "4155550123", "[phone]"),
        ("WhatsApp:", "98765 43210", "[phone]"),
    ],
)
def test_contact_details_are_masked(lead, contact, mask):
    assert contact not in mask_contacts(f"It leaks. {lead} ({contact}), they said")
    assert mask_contacts(f"It leaks. {lead} {contact}. Thanks") == f"It leaks. {lead} {mask}. Thanks"


@pytest.mark.parametrize(
    "text",
    [
        "It replaces 5304506469 and W10295370A.",
        "Part number 242-126-6020 fits, as does DA29-00020B and KX-555-010-0199.",
        "The phone is 1920x1080, and the box 120 x 240 x 360.",
        "I had this phone 2012-2015, and called on 2015-08-31.",
        "Sizes 10 12 14 16 18, at 100 200 3000 rpm.",
        "It does 4K@60Hz.It draws 2A@5V.The cell 18650 3000 mAh fits.",
        "UPC 012345678905, order 112-1234567-1234567.",
        "The 18-55 55-200 lenses, 2@1.5ft, $1,299,000.",
    ],
)
def test_model_numbers_and_measures_survive(text):
    assert mask_contacts(text) == text


@given(st.lists(st.sampled_from(["call", "415", "555", "0123", "-", " ", "+1", "a@b.co", "(", ")", "x"]), max_size=12))
def test_masking_twice_is_masking_once(pieces):
    masked = mask_contacts("".join(pieces))
    assert mask_contacts(masked) == masked
