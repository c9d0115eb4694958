"""One survey, as each program exports it: a row for each respondent."""

import ast
import csv
import io
import random
import re
import shlex
import sys

import networkx as nx
import pandas as pd
import pytest

import cgin
from cgin.cli import main
from cgin.networks.convert import as_network
from cgin.options import called_from

FIRST = "Zoë Ana Bo Cléo Dev Éli Fay Gus Hana Ivo Jürgen Kira Łucja Mia Noor Oto Pia Quin Rui Sol"
FIRST = FIRST.split()
NAMINGS = {
    "first names": FIRST,
    "full names": [f"{a} {b}son" for a, b in zip(FIRST, FIRST[::-1], strict=True)],
    "surname first": [f"{b}son, {a}" for a, b in zip(FIRST, FIRST[::-1], strict=True)],
    "Chinese": [f"王{c}" for c in "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超兰霞平"],
    "addresses": [f"user{i}@example.org" for i in range(20)],
    "codes": [f"P{i + 1}" for i in range(20)],
    "from 1": [str(i + 1) for i in range(20)],
    "from 101": [str(i + 101) for i in range(20)],
}
ORDER = [9, 1, 7, 10, 4, 14, 0, 8, 5, 2, 13, 6, 12, 11, 3, 15]  # those who answered
SILENT = [16, 17, 18, 19]


def choices(seed):
    """Return up to four choices for each person."""
    graph = nx.gnm_random_graph(20, 62, seed, directed=True)
    return {person: list(graph[person])[:4] for person in ORDER}


WORK, ADVICE = choices(3), choices(4)


def text(rows, delimiter=",", **style):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, **style).writerows(rows)
    return file.getvalue()


def table(*parts):
    """Put blocks of columns side by side. Each is its headings, and a function of the row."""
    heads = [head for heads, _ in parts for head in heads]
    return [heads, *([c for _, f in parts for c in f(i, p)] for i, p in enumerate(ORDER))]


def stamp(head, pattern="3/4/2026 9:{:02}:00"):
    return [head], lambda i, p: [pattern.format(i)]


def fixed(**values):
    return list(values), lambda i, p: list(values.values())


def serial(head):
    return [head], lambda i, p: [i + 1]


def age(head):
    return [head], lambda i, p: [11 + p % 4]


def who(head, names):
    return [head], lambda i, p: [names[p]]


def slots(heads, names, ties=WORK, pad=""):
    return heads, lambda i, p: ([names[q] for q in ties[p]] + [pad] * 4)[:4]


def numbered(pattern):
    return [pattern.format(k) for k in (1, 2, 3, 4)]


def cell(head, names, between=", ", end="", ties=WORK):
    return [head], lambda i, p: [between.join(names[q] for q in ties[p]) + end * bool(ties[p])]


def grid(pattern, names, yes="Yes", no="", ties=WORK):
    def row(i, p):
        return [yes.format(names[q]) if q in ties[p] else no for q in range(20)]

    return list(map(pattern.format, names)), row


def qualtrics(names, *parts, for_import=True):
    own = fixed(Status="IP Address", Progress=100, Finished="Wahr", UserLanguage="DE")
    duration = ["Duration (in seconds)"], lambda i, p: [300 + 7 * i]
    response = ["ResponseId"], lambda i, p: [f"R_{i}x"]
    start = stamp("StartDate", "2026-03-01 10:{:02}:00")
    system = [start, own, duration, response]
    labels, *rows = table(*system, who("Wie heißt du?", names), age("Alter"), *parts)
    codes = [*labels[:7], "Q1", "Q2"]
    codes += [f"Q{k}_{j + 1}" for k, part in enumerate(parts, 3) for j in range(len(part[0]))]
    labels[:7] = [
        "Startdatum",
        "IP Address",
        "Fortschritt",
        "Beendet",
        "Sprache",
        "Dauer",
        "Antwort-ID",
    ]
    marks = [[f'{{"ImportId":"{code}"}}' for code in codes]] * for_import
    return [codes, labels, *marks, *rows]


def microsoft(names, *parts):
    times = stamp("Heure de début", "3/4/26 9:{:02}:00"), stamp("Heure de fin")
    unnamed = fixed(**{"Adresse de messagerie": "anonymous", "Nom": ""})
    return table(serial("ID"), *times, unnamed, who("Votre nom", names), *parts)


def lime(names, *parts):
    seed = ["Semilla"], lambda i, p: [1_000_003 * (i + 5)]
    sent = stamp("Fecha de envío", "2026-03-01 10:{:02}:00")
    own = fixed(**{"Última página": 2, "Lenguaje inicial": "es"})
    return table(serial("ID de respuesta"), sent, own, seed, who("¿Quién eres?", names), *parts)


def monkey(names):
    ids = ["Respondent ID", "Collector ID"], lambda i, p: [118_000 + i, 42]
    parts = ids, stamp("Start Date"), stamp("End Date"), who("You", names), grid("{}", names, "{}")
    heads, *rows = table(*parts)
    boxes = ["Open-Ended Response", *names, "Other (please specify)"]
    return [[*heads[:5], "Who?"], [""] * 4 + boxes, *rows]


WAHLEN = ["Erste Wahl", "Zweite Wahl", "Dritte Wahl", "Vierte Wahl"]
EXPORTS = {
    "Google, choices": lambda n: table(
        stamp("Zeitstempel", "04.03.2026 09:{:02}:00"), who("Wer bist du?", n), slots(WAHLEN, n)
    ),
    "Google, choices in Chinese": lambda n: table(
        stamp("时间戳记", "2026/03/04 上午9:{:02}:00 GMT+8"),
        who("你的名字", n),
        age("年龄"),
        slots([f"第{k}选择" for k in "一二三四"], n),
    ),
    "Google, list": lambda n: table(
        stamp("Horodateur"), age("Âge"), cell("Avec qui, surtout ?", n), who("Vous êtes", n)
    ),
    "Google, grid": lambda n: table(
        stamp("Marca temporal"), who("Tu nombre", n), grid("¿Con quién? [{}]", n, "Trabajo")
    ),
    "Google, grid in Basque": lambda n: table(
        stamp("Ordua"), grid("Norekin? [{}]", n, "Bai", "Ez"), who("Izena", n), age("Adina")
    ),
    "Microsoft, list": lambda n: microsoft(n, cell("Qui ?", n, ";", ";"), age("Âge")),
    "Microsoft, grid": lambda n: microsoft(n, age("Âge"), grid("{}", n, "Oui", "Non")),
    "Microsoft, choices": lambda n: microsoft(n, slots(["Ami", "Ami2", "Ami3", "Ami4"], n)),
    "Lime, roster": lambda n: lime(n, grid("¿Con quién? [{}]", n, "Sí", "No")),
    "Lime, choices": lambda n: lime(n, age("edad"), slots(numbered("amigos[SQ00{}]"), n)),
    "Qualtrics, choices": lambda n: qualtrics(n, slots(numbered("Mit wem? - Person {}"), n)),
    "Qualtrics, list": lambda n: qualtrics(n, cell("Mit wem?", n, ",")),
    "Qualtrics, roster": lambda n: qualtrics(n, grid("Mit wem? - {}", n, "{}")),
    "Qualtrics, yes is 1 and no is 2": lambda n: qualtrics(n, grid("Mit wem? - {}", n, "1", "2")),
    "Qualtrics, -99 if not ticked": lambda n: qualtrics(n, grid("Mit wem? - {}", n, "1", "-99")),
    "Qualtrics, two header rows": lambda n: qualtrics(
        n, grid("Mit wem? - {}", n, "1"), for_import=False
    ),
    "REDCap, labels": lambda n: table(
        serial("Record ID"),
        who("Nome", n),
        grid("Com quem? (choice={})", n, "Checked", "Unchecked"),
        fixed(**{"Complete?": "Complete"}),
    ),
    "REDCap, raw": lambda n: table(
        serial("record_id"), who("me", n), grid("work___{}", n, "1", "0"), fixed(net_complete=2)
    ),
    "SurveyMonkey": monkey,
    "typed, on several lines": lambda n: table(who("qui", n), cell("amis", n, "\n")),
    "typed, the list first": lambda n: table(cell("Amici", n, "; "), age("Età"), who("Nome", n)),
    "typed": lambda n: table(age("ikä"), who("kuka", n), slots(numbered("{}. ystävä"), n, pad="-")),
    "typed, with a title": lambda n: [
        ["Class 7b"],
        *table(who("elev", n), slots(numbered("ven{}"), n, pad="NA")),
    ],
    "typed, a name in each heading": lambda n: table(who("you", n), grid("Is {} a pal?", n, "x")),
}


def assert_is_the_survey(graph, names, ties=WORK, silent=SILENT):
    arcs = {(names[p], names[q]) for p in ties if p not in silent for q in ties[p]}
    assert graph.is_directed() and set(graph.edges) == arcs
    assert set(graph) == set(names)
    marked = {name for name, mark in graph.nodes(data="nonrespondent") if mark}
    assert marked == {names[p] for p in silent}
    assert not graph.graph.get("unknown")


@pytest.mark.parametrize("names", NAMINGS.values(), ids=NAMINGS)
@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_each_export_is_the_survey(read, export, names):
    graph = read(text(export(names)))
    assert_is_the_survey(graph, names)
    assert not any(data for *_, data in graph.edges(data=True))


@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_so_is_its_workbook_and_its_european_csv_and_the_advised_format(read, export):
    rows = export(FIRST)
    assert_is_the_survey(read({"Sheet1": rows}, "survey.xlsx"), FIRST)
    assert_is_the_survey(read(text(rows, ";", quoting=csv.QUOTE_ALL), format="adjlist"), FIRST)


def test_other_answers_are_attributes_and_record_keeping_is_not(read):
    graph = read(text(EXPORTS["Qualtrics, list"](FIRST)))
    assert graph.nodes["Ana"] == {"Alter": 12}
    assert "no row for" in graph.graph["summary"] and "'Quin'" in graph.graph["summary"]


def cures(error):
    """Return the options of each cure in a message, as a shell would pass them."""
    found = []
    for sentence in re.split(r"\.(?: (?=[A-Z])|$)", str(error.value).split(" The table")[0]):
        given = re.findall(r"--(\w+) ('.*'|\S+)", sentence)
        found += [{key: shlex.split(value)[0] for key, value in given}] * bool(given)
    return found


TWO_QUESTIONS = {
    "lists": lambda n: [cell("Who, if anyone, helps?", n), cell("Advice", n, ties=ADVICE)],
    "choices": lambda n: [slots(numbered("work{}"), n), slots(numbered("Advice {}"), n, ADVICE)],
    "rosters": lambda n: [grid("Work [{}]", n), grid("Advice [{}]", n, ties=ADVICE)],
    "mixed": lambda n: [slots(WAHLEN, n), grid("Advice [{}]", n, ties=ADVICE)],
}


@pytest.mark.parametrize("naming", ["first names", "from 1"])
@pytest.mark.parametrize("questions", TWO_QUESTIONS.values(), ids=TWO_QUESTIONS)
def test_several_questions_are_listed_and_one_can_be_chosen(read, questions, naming):
    names = NAMINGS[naming]
    survey = text(table(stamp("Time"), who("Your name", names), *questions(names)))
    for options in ({}, {"format": "adjlist"}):
        with pytest.raises(ValueError, match="'Advice'.*network of its own") as error:
            read(survey, **options)
    graph = read(survey, columns=("Your name", "advice"))
    assert_is_the_survey(graph, names, ADVICE)
    assert graph.nodes[names[0]] == {}
    (cure,) = cures(error)
    first = ADVICE if "Advice" in cure["columns"] else WORK
    assert_is_the_survey(read(survey, **cure), names, first)


def test_a_question_can_be_chosen_by_its_qualtrics_code(read):
    parts = grid("Work - {}", FIRST), slots(numbered("Advice - {}"), FIRST, ADVICE)
    survey = text(qualtrics(FIRST, *parts))
    assert_is_the_survey(read(survey, columns="Q1,Q3"), FIRST)
    assert_is_the_survey(read(survey, columns="Q1,Q4"), FIRST, ADVICE)


def test_unlike_headings_may_be_questions_or_choices(read):
    heads = ["Closest", "Next", "Another", "Anybody else"]
    survey = text(table(stamp("Time"), who("You", FIRST), slots(heads, FIRST)))
    with pytest.raises(ValueError, match="'Closest', 'Next'") as error:
        read(survey)
    one, together = cures(error)
    assert set(read(survey, **one).edges) == {
        (FIRST[p], FIRST[q]) for p in WORK for q in WORK[p][:1]
    }
    assert_is_the_survey(read(survey, **together), FIRST)


@pytest.mark.parametrize("scale", [("Nie", "Selten", "Oft"), ("Never", "Rarely", "Often"), "123"])
def test_a_scale_must_say_where_ties_begin(read, scale):
    heads, _ = grid("How often? [{}]", FIRST)
    answers = heads, lambda i, p: [scale[(q in WORK[p]) * (1 + q % 2)] for q in range(20)]
    survey = text(table(who("You", FIRST), answers))
    with pytest.raises(ValueError, match="which answers are ties") as error:
        read(survey)
    assert_is_the_survey(read(survey, **cures(error)[0]), FIRST)
    often = {p: [q for q in WORK[p] if q % 2] for p in WORK}
    assert_is_the_survey(read(survey, where={"answer": scale[2]}), FIRST, often)


def test_ratings_are_weights(read):
    graph = read(text(table(who("You", FIRST), grid("Close [{}]", FIRST, "3", "0"))))
    assert_is_the_survey(graph, FIRST)
    assert {weight for *_, weight in graph.edges(data="weight")} == {3}


@pytest.mark.parametrize(
    ("export", "column", "mark"),
    [
        ("Qualtrics, roster", "Finished", "False"),
        ("Qualtrics, list", "Finished", "Falso"),
        ("Qualtrics, choices", "Progress", 40),
        ("REDCap, raw", "net_complete", 0),
        ("REDCap, labels", "Complete?", "Incomplete"),
        ("Lime, roster", "Fecha de envío", ""),
    ],
)
def test_whoever_did_not_finish_is_a_nonrespondent(read, export, column, mark):
    rows = EXPORTS[export](FIRST)
    finished = rows[-1].copy()
    rows[-1][rows[0].index(column)] = mark
    graph = read(text(rows))
    assert_is_the_survey(graph, FIRST, silent=[ORDER[-1], *SILENT])
    assert "unfinished" in graph.graph["summary"]
    assert_is_the_survey(read(text([*rows, finished])), FIRST)  # they came back


def test_a_mark_that_nobody_set_says_nothing(read):
    rows = table(who("id", FIRST), grid("pal___{}", FIRST, "1", "0"), fixed(net_complete=0))
    assert_is_the_survey(read(text(rows)), FIRST)


@pytest.mark.parametrize("export", ["Google, choices", "Google, grid"])
def test_answering_twice_does_not_pass_in_silence(read, export):
    rows = EXPORTS[export](FIRST)
    graph = read(text([*rows, rows[1]]))
    assert_is_the_survey(graph, FIRST)
    assert "'Ivo', who answered twice" in graph.graph["summary"]
    with pytest.raises(ValueError, match="'Ivo' answered twice, on lines 2 and 18"):
        read(text([*rows, rows[1][:2] + rows[2][2:]]))


@pytest.mark.parametrize("export", ["Google, choices", "Google, grid"])
def test_two_spellings_are_one_person(read, export):
    rows = EXPORTS[export](FIRST)
    rows[1 + ORDER.index(0)][1] = "zoe"
    graph = read(text([*rows, ["3/4/2026 9:59:00"]]))  # and someone gave up at once
    assert_is_the_survey(graph, FIRST)
    assert "zoe as Zoë" in graph.graph["summary"]


@pytest.mark.parametrize(("naming", "between"), [("first names", " und "), ("from 1", " ")])
def test_a_list_may_be_typed_without_commas(read, naming, between):
    names = NAMINGS[naming]
    assert_is_the_survey(read(text(table(who("wer", names), cell("wen", names, between)))), names)


def test_numbered_people_are_told_from_ages_and_scales(read):
    names, rng = NAMINGS["from 1"], random.Random(0)
    scales = numbered("mood{}"), lambda i, p: rng.choices(range(1, 6), k=4)
    mark = ["mark"], lambda i, p: [rng.randint(1, 20)]
    rows = table(age("age"), who("id", names), scales, mark, slots(WAHLEN, names, pad=99))
    graph = read(text(rows))
    assert_is_the_survey(graph, names)
    assert set(graph.nodes["1"]) == {"age", "mark", *numbered("mood{}")}


def test_an_option_for_others_and_a_column_beside_a_roster_are_nobody(read):
    other = ["Who? [Other]"], lambda i, p: ["my cat" * (p == 1)]
    rows = table(who("You", FIRST), grid("Who? [{}]", FIRST, "Yes", "No"), other)
    assert_is_the_survey(read(text(rows)), FIRST)
    changed, agreed = fixed(**{"Dernière modification": ""}), fixed(**{"Je suis d'accord": "Oui"})
    assert_is_the_survey(
        read(text(microsoft(FIRST, changed, grid("{}", FIRST, "Oui"), agreed))), FIRST
    )


@pytest.mark.parametrize("question", [grid("Who? [{}]", FIRST), slots(WAHLEN, FIRST)])
def test_respondents_must_be_called_what_the_answers_call_them(read, question):
    survey = text(table(stamp("Time"), who("Email", NAMINGS["addresses"]), question))
    with pytest.raises(ValueError):
        read(survey)
    with pytest.raises(ValueError, match="No column calls the respondents"):
        read(survey, format="adjlist")


def test_spss_keeps_a_roster_in_its_labels(tmp_path):
    labels, *rows = table(who("You", FIRST), grid("Who? - {}", FIRST, "1", None))
    frame = pd.DataFrame(rows, columns=["Q1", *(f"Q2_{k + 1}" for k in range(20))])
    path = str(tmp_path / "survey.sav")
    pytest.importorskip("pyreadstat").write_sav(frame, path, column_labels=labels)
    assert_is_the_survey(cgin.read_graph(path), FIRST)


def test_parquet_may_hold_lists(tmp_path):
    pytest.importorskip("pyarrow")
    friends = {FIRST[p]: [FIRST[q] for q in WORK[p]] for p in WORK}
    pd.Series(friends).rename_axis("name").to_frame("friends").to_parquet(tmp_path / "a.parquet")
    assert_is_the_survey(cgin.read_graph(tmp_path / "a.parquet"), FIRST)


def test_one_choice_each_is_a_survey_but_a_tree_of_referrals_is_an_edge_list(read):
    best = ["Best friend"], lambda i, p: [FIRST[p ^ 1 if p else 16]]
    graph = read(text(table(stamp("Timestamp"), who("You", FIRST), best)))
    assert graph.is_directed() and graph.nodes["Pia"] == {"nonrespondent": True}
    recruiter = ["Recruiter"], lambda i, p: [FIRST[p // 2 if p else 16]]
    graph = read(text(table(stamp("Timestamp"), who("You", FIRST), recruiter)))
    assert not graph.is_directed() and graph.nodes["Pia"] == {}


def test_an_export_may_have_been_through_a_spreadsheet_or_pandas(read):
    survey = text(EXPORTS["Qualtrics, roster"](FIRST)).replace("- Ana", "\u2013 Ana")
    assert_is_the_survey(read(f"sep=,\n{survey}"), FIRST)
    names = NAMINGS["from 1"]
    rows = table(who("id", [f"{name}.0" for name in names]), grid("pal___{}", names, "1.0", "0.0"))
    assert_is_the_survey(read(text(rows)), names)


@pytest.mark.parametrize(("heads", "skipped"), [(("from", "to"), 0), (("", ""), 1)])
def test_lists_that_could_be_edges_are_read_as_advised(read, heads, skipped):
    survey = text(table(who(heads[0], FIRST), cell(heads[1], FIRST))[skipped:])
    with pytest.raises(ValueError, match="several nodes") as error:
        read(survey, header=not skipped)
    graph = read(survey, **cures(error)[0])
    assert set(graph.edges) == {(FIRST[p], FIRST[q]) for p in WORK for q in WORK[p]}


def test_0_is_a_person_if_the_node_table_says_so(read, save):
    survey = "id,pal1,pal2\n1,0,2\n2,3,\n3,1,0\n"
    assert "0" not in read(survey)
    assert read(survey, nodes=save("id\n0\n1\n2\n3\n", "nodes.csv")).in_degree["0"] == 2


def test_a_choice_that_counts_up_is_no_serial_number(read):
    ring = text([["id", "pal1", "pal2"], *([k, k + 1, (k + 3) % 8] for k in range(8))])
    assert read(ring, format="adjlist").number_of_edges() == 16


def test_only_a_roster_has_answers_to_choose_from(read):
    with pytest.raises(ValueError, match="no column 'answer'"):
        read(text(EXPORTS["Google, list"](FIRST)), where="answer=Yes")


def test_a_node_table_is_a_roster(read, save):
    nodes = save(text([["name"], *zip([*FIRST, "Una"])]), "nodes.csv")
    graph = read(text(EXPORTS["Google, list"](FIRST)), nodes=nodes)
    assert_is_the_survey(graph, [*FIRST, "Una"], silent=[*SILENT, 20])


def test_redcap_repeats_a_row_for_each_person_named(read):
    rows = [
        ["record_id", "redcap_repeat_instrument", "redcap_repeat_instance", "age", "pal", "close"]
    ]
    for p in sorted(ORDER):
        rows.append([p + 1, "", "", 30 + p])
        rows += ([p + 1, "pals", k, "", q + 1, 1 + q % 3] for k, q in enumerate(WORK[p], 1))
    graph = read(text(rows))
    assert_is_the_survey(graph, NAMINGS["from 1"])
    assert graph.nodes["3"] == {"age": 32}
    assert all(data == {"close": 1 + (int(v) - 1) % 3} for _, v, data in graph.edges(data=True))


def test_waves_of_a_questionnaire_are_not_merged(read):
    first, second = (
        table(who("You", FIRST), fixed(event=wave), grid("Work [{}]", FIRST, ties=ties))
        for wave, ties in (("spring", WORK), ("autumn", ADVICE))
    )
    with pytest.raises(ValueError, match="one for each 'event'") as error:
        read(survey := text(first + second[1:]))
    one, merged = cures(error)
    assert_is_the_survey(read(survey, **one), FIRST)
    assert_is_the_survey(read(survey, **merged), FIRST, {p: WORK[p] + ADVICE[p] for p in ORDER})


@pytest.mark.parametrize("ending", ["dta", "sav", "parquet", "feather"])
def test_statistical_programs_save_numbers_as_floats(tmp_path, ending):
    names = list(range(1, 21))
    heads, *rows = table(who("id", names), age("age"), slots(numbered("f{}"), names, pad=None))
    frame, path = pd.DataFrame(rows, columns=heads).astype(float), tmp_path / f"survey.{ending}"
    if ending == "sav":
        pytest.importorskip("pyreadstat").write_sav(frame, str(path))
    elif ending == "dta":
        frame.to_stata(path)
    else:
        pytest.importorskip("pyarrow")
        getattr(frame, f"to_{ending}")(path)
    assert_is_the_survey(cgin.read_graph(path), NAMINGS["from 1"])
    path.write_bytes(path.read_bytes()[:90])
    with pytest.raises(ValueError, match="pandas cannot read it"):
        cgin.read_graph(path)


def test_a_package_that_is_needed_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(ValueError, match="pip install pyreadstat"):
        read(b"$FL2", "survey.sav")


def test_an_export_needs_no_option_to_be_completed(save, tmp_path):
    path, whole = save(text(EXPORTS["Qualtrics, roster"](FIRST))), tmp_path / "whole.csv"
    with pytest.raises(SystemExit) as stop:
        main(["complete", str(path), "-o", str(whole)])
    assert stop.value.code == 0
    ties = pd.read_csv(whole).dropna(subset="target")
    assert (~ties.inferred.astype(bool)).sum() == sum(map(len, WORK.values()))
    assert set(ties.source[ties.inferred.astype(bool)]) <= {FIRST[p] for p in SILENT}


def test_a_name_that_is_a_letter_from_another_is_pointed_out(read):
    rows = EXPORTS["Google, choices"](FIRST)
    assert "misspelt" not in read(text(rows)).graph["summary"]
    rows[1][2] = "Hanna"
    assert "may be misspelt, 'Hanna for Hana'" in read(text(rows)).graph["summary"]


def test_choices_that_pandas_saved_as_floats_are_whole_numbers(read):
    floats = [f"{name}.0" for name in NAMINGS["from 1"]]
    rows = table(who("id", NAMINGS["from 1"]), slots(numbered("pal{}"), floats))
    assert_is_the_survey(read(text(rows)), NAMINGS["from 1"])


FEW = {"Ana": "Bo Eli Fay", "Bo": "Cy Gus Hal", "Cy": "Ivo Jo Kim", "Dev": "Lea Max Ned"}
STRANGERS = {name: chosen.replace("Bo", "Oto").replace("Cy", "Pia") for name, chosen in FEW.items()}


def early_export(answers, form):
    """Return a form that four have answered, and their ties."""
    heads = ["Pal 1", "Pal 2", "Pal 3"] if form == "choices" else ["Pals"]
    rows = [["ID", "Start time", "Email", "Name", *heads]]
    for i, (name, chosen) in enumerate(answers.items(), 1):
        cells = chosen.split() if form == "choices" else [chosen.replace(" ", ";")]
        rows.append([i, f"3/4/26 9:0{i}:00", f"u{i}@example.org", name, *cells])
    return text(rows), {(name, other) for name in answers for other in answers[name].split()}


@pytest.mark.parametrize("form", ["choices", "list"])
def test_few_who_answered_need_have_been_chosen(read, form):
    survey, ties = early_export(FEW | {"Eli": "Uma Val Wen"}, form)
    assert set(read(survey).edges) == ties


@pytest.mark.parametrize(("form", "columns"), [("choices", "Name,5,6,7"), ("list", "Name,Pals")])
def test_a_form_whose_respondents_nobody_chose_is_no_edge_list(read, form, columns):
    survey, ties = early_export(STRANGERS, form)
    with pytest.raises(ValueError, match="--format adjlist"):
        read(survey)
    with pytest.raises(ValueError, match="too few have answered.*--columns"):
        read(survey, format="adjlist")
    assert set(read(survey, format="adjlist", columns=columns).edges) == ties


def test_an_export_whose_answers_name_no_respondent_is_no_edge_list(read):
    survey = text(qualtrics(FIRST, cell("Mit wem?", NAMINGS["addresses"])))
    with pytest.raises(ValueError, match="No column calls the respondents"):
        read(survey)


def test_the_respondent_is_in_the_fullest_column_of_different_names(read):
    first = ["Mejor amigo"], lambda i, p: [FIRST[ORDER[i - 1]] * (i < 10)]
    second = ["Otro amigo"], lambda i, p: [FIRST[ORDER[i - 2]] * (i < 9)]
    with pytest.raises(ValueError, match="--columns 'Nombre,Mejor amigo'"):
        read(text(table(stamp("Hora"), first, second, who("Nombre", FIRST))))


def test_numbers_in_choices_under_unlike_headings_are_no_edge_list(read):
    names = NAMINGS["from 101"]
    answers = {p: [*WORK[p], 16][: 1 + p % 3] for p in WORK}
    choices = slots(["Mejor amigo", "Otro", "Alguien", "Queda"], names, answers)
    survey = text(table(stamp("Hora"), choices, who("Nombre", names)))
    with pytest.raises(ValueError, match="--format adjlist"):
        read(survey)


def test_a_question_that_is_exported_twice_can_be_chosen(read):
    survey = text(table(who("name", FIRST), cell("pals", FIRST), grid("pals/{}", FIRST, "1", "0")))
    with pytest.raises(ValueError, match="network of its own") as error:
        read(survey)
    assert_is_the_survey(read(survey, **cures(error)[0]), FIRST)


@pytest.mark.parametrize("names", [FIRST, [str(i) for i in range(20)]], ids=["names", "numbers"])
@pytest.mark.parametrize("ends", [("Employee", "Manager"), ("person_a", "person_b")])
def test_a_column_that_repeats_both_ends_makes_no_questionnaire(read, ends, names):
    tree = [(names[i], names[i // 3]) for i in range(1, 20)]
    rows = [["id", *ends, "pair"], *([i, u, v, f"{u};{v}"] for i, (u, v) in enumerate(tree, 1))]
    graph = read(text(rows))
    assert "edge list" in graph.graph["summary"] and nx.utils.edges_equal(graph.edges, tree)


@pytest.mark.parametrize("rows", ["1,0,2 2,3,1 3,4,0 4,2,4 5,1,5", "1,2,0 2,3,1 3,4,2 4,1,3"])
def test_a_0_before_a_name_or_alone_is_a_node_and_fills_no_empty_choice(read, rows):
    edges = "\n".join(["id,p1,p2", *rows.split()])
    with pytest.raises(ValueError, match="--columns"):
        read(edges)
    assert read(edges, columns="p1,p2").has_edge(*rows[2:5].split(","))


def test_the_cure_for_unlike_headings_keeps_a_choice_that_only_one_made(read):
    ties = {p: chosen[: 3 if p == 1 else 2] for p, chosen in WORK.items()}
    choices = slots(["Closest", "Next", "Another", "Anybody else"], FIRST, ties)
    survey = text(table(stamp("Time"), who("You", FIRST), choices))
    with pytest.raises(ValueError, match="network of its own") as error:
        read(survey)
    for cure in (cures(error)[1], {"format": "adjlist"}):
        assert set(read(survey, **cure).edges) == {
            (FIRST[p], FIRST[q]) for p in ties for q in ties[p]
        }


def test_everyone_may_list_exactly_two_numbers(read):
    names, ties = NAMINGS["from 1"], {p: [(p + 1) % 20, (p + 4) % 20] for p in ORDER}
    survey = table(stamp("Time"), who("You", names), cell("Pals", names, ";", ties=ties))
    assert_is_the_survey(read(text(survey)), names, ties)


def test_a_numbered_question_that_names_nobody_is_no_further_choice(read):
    hobby = ["Question 5"], lambda i, p: [["chess", "judo"][p % 2]]
    graph = read(text(table(who("You", FIRST), slots(numbered("Question {}"), FIRST), hobby)))
    assert_is_the_survey(graph, FIRST)
    assert graph.nodes["Ana"] == {"Question 5": "judo"}


@pytest.mark.parametrize("naming", ["first names", "from 1"])
@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_a_dataframe_is_read_as_its_file(read, export, naming):
    names = NAMINGS[naming]
    rows = [row for row in export(names) if len(row) > 1]  # pandas takes a title for the header
    rows[0] += [""] * (len(rows[1]) - len(rows[0]))
    graph = as_network(pd.read_csv(io.StringIO(text(rows)))).graph()
    assert_is_the_survey(graph, names)
    assert dict(graph.nodes(data=True)) == dict(read(text(rows)).nodes(data=True))


def test_a_dataframe_may_have_its_respondents_as_the_index():
    survey = text(table(who("You", FIRST), grid("Work [{}]", FIRST, "1", "0")))
    assert_is_the_survey(as_network(pd.read_csv(io.StringIO(survey), index_col=0)).graph(), FIRST)
    tags = [f"#{name}" for name in FIRST]
    friends = pd.Series({tags[p]: [tags[q] for q in WORK[p]] for p in WORK}, name="friends")
    assert_is_the_survey(as_network(friends).graph(), tags)


def test_a_dataframe_of_several_questions_says_where_options_go():
    heads, *rows = table(who("You", FIRST), *TWO_QUESTIONS["lists"](FIRST))
    with pytest.raises(ValueError, match="network of its own.*cgin.read_graph"):
        cgin.observe(pd.DataFrame(rows, columns=heads))


@pytest.mark.parametrize("answered", [4, 5, 6, 10, 16])
@pytest.mark.parametrize("seed", range(12))
def test_a_cure_that_names_columns_names_the_right_ones(read, answered, seed):
    rng = random.Random(seed)
    people = FIRST[: answered + rng.choice([1, 4])]
    others = {name: [other for other in people if other != name] for name in people[:answered]}
    ties = {name: rng.sample(others[name], rng.randint(1, 3)) for name in others}
    heads = ["Time", "Closest", "Next", "Another", "Form", "You"]
    rows = [["3/4/2026 9:00:00", *(ties[name] + [""] * 2)[:3], "5A", name] for name in ties]
    survey = text([heads, *rows])
    with pytest.raises(ValueError, match="--format adjlist") as error:
        read(survey)
    everyone = {(name, other) for name in ties for other in ties[name]}
    first = {(name, ties[name][0]) for name in ties}
    offered = [cure for cure in cures(error) if "format" in cure]
    for cure in offered:
        if cure.get("columns", "A,B,C") == "A,B,C":  # for the user to fill in
            cure["columns"] = "You,Closest,Next,Another"
        graph = read(survey, **cure)
        assert graph.is_directed()
        assert set(graph.edges) == (first if cure["columns"] == "You,Closest" else everyone)
    try:  # the format alone may ask for the columns, but must not guess them wrongly
        assert set(read(survey, format="adjlist").edges) == everyone
    except ValueError as refusal:
        assert "too few have answered" in str(refusal)


def test_the_cure_for_a_scale_works_in_python_too(read):
    heads, _ = grid("How often? [{}]", FIRST)
    scale = ["Never", "Yes, rarely", "Often"]
    answers = heads, lambda i, p: [scale[(q in WORK[p]) * (1 + q % 2)] for q in range(20)]
    survey = text(table(who("You", FIRST), answers))
    with called_from("python"), pytest.raises(ValueError, match="which answers") as error:
        read(survey)
    where = ast.literal_eval(re.search(r"where=(\{.*?\})", str(error.value))[1])
    assert_is_the_survey(read(survey, where=where), FIRST)


def test_words_beside_numbers_are_no_further_choice(read):
    graph = read(",id,V1,V2\n0,1,3,art\n1,2,4,chess\n2,3,5,judo\n3,4,7,art\n")
    assert nx.utils.edges_equal(
        graph.edges, zip("3457", ["art", "chess", "judo", "art"], strict=True)
    )


def test_the_heading_source_shows_the_respondent_of_a_small_table(read):
    graph = read("Id,Source,Target\n7,Ana,Bo\n8,Bo,Cy\n9,Cy,Ana\n10,Dev,Ana\n", format="adjlist")
    assert set(graph.edges) == {("Ana", "Bo"), ("Bo", "Cy"), ("Cy", "Ana"), ("Dev", "Ana")}


def test_a_numbered_choice_is_not_taken_for_the_respondent_of_a_small_form(read):
    ties = {"Ana": ["Eli", "Fay"], "Bo": ["Fay", "Gus"], "Cy": ["Gus", "Eli"], "Dev": ["Hal"]}
    rows = [["3/4/2026 9:00:00", name, *ties[name]] for name in ties]
    survey = text([["Time", "You", "Pal 1", "Pal 2"], *rows])
    with pytest.raises(ValueError, match="too few have answered"):
        read(survey, format="adjlist")
    graph = read(survey, format="adjlist", columns="You,3,4")
    assert set(graph.edges) == {(name, other) for name in ties for other in ties[name]}
