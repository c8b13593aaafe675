from benchmarks.soak import soak


def test_overload_sheds_requests_and_crosses_no_reply(tmp_path):
    outcomes, _ = soak(4, tmp_path)
    assert set(+outcomes) == {"answered rightly", "shed with 503", "reviews indexed meanwhile"}
    assert outcomes["reviews indexed meanwhile"] == 5000
