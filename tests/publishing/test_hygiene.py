from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cgin.publishing.hygiene import check_outputs
from cgin.wording.markdown import text


def prose(markdown):
    return new_output(
        "display_data", {"text/markdown": markdown}, metadata={"cgin": {"kind": "prose"}}
    )


def check(output):
    cell = new_code_cell("code()", id="cell-4", outputs=[output])
    check_outputs("index", new_notebook(cells=[cell]))


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (new_output("stream", name="stderr", text="UserWarning"), "stderr: UserWarning"),
        (new_output("execute_result", {"text/plain": "Text(0, 1)"}), "bare object"),
        (new_output("display_data", {"image/png": ""}), "bare object"),
        (new_output("stream", text=repr(object())), "repr"),
        (prose(text("[np.float64(0.5)]")), "repr"),
        (new_output("stream", text=f"Saved {Path.home() / 'a.csv'}"), "path of this machine"),
        (prose(f"Saved `{Path.home() / 'a.csv'}`"), "path of this machine"),
    ],
)
def test_an_untidy_output_is_refused(book, output, message):
    check(prose("Call `np.array([1])` on a/tmp/file."))
    with pytest.raises(ValueError, match=rf"Chapter index, cell 4 \(code\(\)\): .*{message}"):
        check(output)
