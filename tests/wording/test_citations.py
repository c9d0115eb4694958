import subprocess
import sys

from markdown_it import MarkdownIt

from cgin.wording.citations import describe, rewrite, works


def test_every_work_has_a_label_of_its_own_and_a_link():
    labels = {key: rewrite(f"@{key}") for key in works()}
    assert labels["xu2019gin"] == "K. Xu et al. (2019)"
    assert len(set(labels.values())) == len(labels)
    assert [key for key in labels if "](https://" not in describe(key)] == []


def test_a_reference_reads_as_a_sentence():
    assert MarkdownIt().renderInline(describe("watts1998")).splitlines() == [
        "<strong>Watts and Strogatz (1998)</strong>. D. J. Watts and S. H. Strogatz.",
        "Collective Dynamics of ‘Small-World’ Networks.",
        "<em>Nature</em>, 1998.",
        '<a href="https://doi.org/10.1038/30918">doi:10.1038/30918</a>.',
    ]


def test_a_chapter_runs_without_the_means_to_publish_it():
    code = "import sys, cgin.plots.page; sys.exit('cgin.publishing' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
