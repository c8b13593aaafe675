import subprocess
import sys
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from moeqa.ingest.dialects import ALIASES
from moeqa.serve.handler import Handler

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=2),
    max_leaves=4,
)


def test_schemathesis_finds_no_server_error(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server}/openapi.json", f"--checks={checks}"]
    run = subprocess.run([*command, "--seed=1", "--max-examples=100"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert "Tested: 8" in run.stdout


@settings(max_examples=300)
@given(st.dictionaries(st.sampled_from(sorted(ALIASES)), VALUES, max_size=4))
def test_any_field_of_a_review_gets_an_answer_or_a_400(qa, fields):
    (reply,) = Handler(qa).handle([{"body": {"question": "Is it red?", "reviews": [{"text": "Red.", **fields}]}}])
    assert reply.get("code") in (None, 400), reply
