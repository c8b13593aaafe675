from benchmarks.soak import soak


def test_overload_sheds_requests_and_crosses_no_reply(tmp_path):
    outcomes, _ = soak(4, tmp_path)
    assert not outcomes["wrong or crossed"] + outcomes["failed"]
    assert all(outcomes[name] for name in ("answered rightly", "shed with 503", "shoppers answered rightly"))
    assert outcomes["answered past idle uploads"] == outcomes["unhealthy while damaged"] == 1
    assert outcomes["reviews indexed meanwhile"] == 5000
