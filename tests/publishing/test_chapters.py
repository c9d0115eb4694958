import pytest

from cgin.publishing.chapters import read, tags
from cgin.publishing.references import for_site, standalone


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('# %% tags=["hide-imput"]\nx = 1', "cell 1 .*Unknown tag 'hide-imput'"),
        ("# %%\nx = 1\n# %%\nx = (", "index, cell 2 .*SyntaxError"),
        ('# %% tags=["solution"]\nx = 1', "an exercise is"),
        (
            '# %% [markdown] tags=["exercise"]\n# Why?\n# %% tags=["answer"]\nx = 1',
            "an exercise is",
        ),
        (
            '# %% [markdown] tags=["exercise"]\n# Why?\n# %% tags=["answer"]\nx = None\n'
            '# %% tags=["solution"]\nx = 1\n# %% tags=["check"]\nassert x == 1',
            "a check defines verify",
        ),
    ],
)
def test_a_chapter_that_breaks_the_conventions_is_refused(rewrite, source, message):
    rewrite(source)
    with pytest.raises(ValueError, match=message):
        read("index")


def test_a_listed_chapter_must_exist(book):
    (book / "book/index.py").unlink()
    with pytest.raises(ValueError, match="no index.py or index.md"):
        read("index")


def test_exercises_are_numbered_whether_prose_or_code_asks_them(rewrite):
    rewrite(
        '# %% [markdown] tags=["exercise"]\n# Why?\n# %% [markdown] tags=["solution"]\n# So.\n'
        '# %% tags=["exercise"]\nsay("How?")\n# %% tags=["answer"]\nx = None\n'
        '# %% tags=["solution"]\nx = 1\n# %% tags=["check"]\ndef verify(a, s): pass'
    )
    sources = [cell.source for cell in read("index").cells]
    assert sources[:4] == ["**Exercise 1.** Why?", "So.", "**Exercise 2.** ", 'say("How?")']
    assert sources[5].endswith('check("index", 2, globals())')


def test_only_a_cell_of_prose_hides_itself(rewrite):
    rewrite('# %%\nsay("a")\nsource(f)\n# %%\nx = 1\nsay(f"{x}")')
    assert [tags(cell) for cell in read("index").cells] == [["remove-input"], []]


@pytest.mark.parametrize(
    ("written", "site", "alone"),
    [
        ("[it](lesson#exercises)", "[it](/part/lesson.md#exercises)", "it"),
        ("[`f`\ntoo](index)", "[`f`\ntoo](/index.md)", "[`f`\ntoo](index.ipynb)"),
        (
            "@kim2011 say",
            '<a href="bibliography.html#kim2011">Kim and Leskovec (2011)</a> say',
            "Kim and Leskovec (2011) say",
        ),
        (
            "[@kim2011;\n@zhang2022]",
            '(<a href="bibliography.html#kim2011">Kim and Leskovec, 2011</a>; '
            '<a href="bibliography.html#zhang2022">Zhang et al., 2022</a>)',
            "(Kim and Leskovec, 2011; Zhang et al., 2022)",
        ),
    ],
)
def test_references_suit_their_target(book, written, site, alone):
    assert for_site("index", written, {}) == site
    assert standalone("index", written, siblings=["index"]) == alone


@pytest.mark.parametrize(
    "written",
    ["`a[i](x)`", "```python\n@kim2011\n```", "$[0](x)$", "me@kim2011.org", "[a](https://b.org/c)"],
)
def test_code_maths_and_addresses_are_left_alone(book, written):
    assert for_site("index", written, {}) == written


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("[a](absent)", "names no page"),
        ("[@nobody2000]", "not in references.bib"),
        ("See {ref}`a`.", "raw in Jupyter"),
        ("```{note}\nA\n```", "raw in Jupyter"),
        (":::{note}\nA\n:::", "raw in Jupyter"),
    ],
)
def test_a_broken_reference_is_refused(book, written, message):
    with pytest.raises(ValueError, match=f"Chapter index: .*{message}"):
        standalone("index", written)


@pytest.mark.parametrize(
    ("written", "anchor"),
    [
        ("[encoders](glossary)", "#term-Encoder"),
        ("[loss](glossary)", "#term-Loss"),
        ("[it](glossary#term-C-GIN)", "#term-C-GIN"),
        ("[it](glossary#average-precision)", "#term-AP-average-precision"),
        ("[the glossary](glossary)", ""),
    ],
)
def test_a_link_to_the_glossary_lands_on_its_term(written, anchor):
    assert f'href="reference/glossary.html{anchor}"' in for_site("index", written, {})
    with pytest.raises(ValueError, match="names no term"):
        standalone("index", "[it](glossary#absent)")


def test_a_reference_page_may_use_myst_and_cites_outside_code(book):
    myst = "```{note}\n@kim2011\n```\n{term}`A` in `` {cite:t}`kim2011` `` is "
    cited = '<a href="bibliography.html#kim2011">Kim and Leskovec (2011)</a>'
    assert for_site("install", myst + "{cite:t}`kim2011`", {}) == myst + cited
