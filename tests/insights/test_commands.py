import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from moeqa.insights.commands import pin_command, quoted

SHELL_TEXT = st.text("ab -'\"\\$`!;&|(){}*?~#=%\né", max_size=20)


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "fish"])
def test_a_quoted_text_is_one_word(shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not on the PATH")

    @given(SHELL_TEXT)
    @example("\\'; echo ran; '")
    @example("")
    def check(text):
        assert subprocess.check_output([shell, "-c", f"printf '<%s>' {quoted(text)}"], text=True) == f"<{text}>"

    check()


@given(st.text())
def test_a_command_is_one_line_without_control_characters(question):
    assert " ".join(pin_command(Path("shop.db"), "1001", question)).isprintable()


def test_an_id_that_cannot_be_pasted_gets_no_command():
    assert pin_command(Path("shop.db"), "10\x1501", "Is it loud?") is None
