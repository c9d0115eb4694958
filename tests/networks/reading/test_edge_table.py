"""Edge lists as different programs and people save them."""

import gzip

import networkx as nx
import pytest

NAMES, NUMBERS = "Ana-Bo Ana-Cy Bo-Cy Cy-Dev", "1-2 1-3 2-3 3-4"
PAIRS = [("Ana", "Bo"), ("Ana", "Cy"), ("Bo", "Cy"), ("Cy", "Dev")]
NUMBERED = [(1, 2), (1, 3), (2, 3), (3, 4)]


def rows(pattern, pairs=PAIRS):
    """Fill in u and v, and a row number that counts from 0 (i) or from 1 (n)."""
    return "".join(pattern.format(u=u, v=v, i=i, n=i + 1) + "\n" for i, (u, v) in enumerate(pairs))


PLAIN = rows("{u},{v}")
WITH_NAMES = {
    "no header": PLAIN,
    "no header, weights": rows("{u},{v},{n}.5"),
    "no header, tags": rows("{u},{v},work;home"),
    "no header, row numbers": rows("{i},{u},{v}"),
    "no header, dates first": rows("2024-01-0{n},{u},{v}"),
    "no header, title": "Contact survey\n" + PLAIN,
    "Gephi": "Id,Weight,SOURCE,Target,Type\n" + rows("{i},1.0,{u},{v},Undirected"),
    "Neo4j": ":TYPE,:START_ID,:END_ID\n" + rows("KNOWS,{u},{v}"),
    "BioGRID": "#ID\tScore\tInteractor A\tInteractor B\n" + rows("{n}\t3\t{u}\t{v}"),
    "STRING": "#node1\tnode2\tnode1_id\tnode2_id\n" + rows("{u}\t{v}\t9606.{u}\t9606.{v}"),
    "STRING links": "protein1 protein2 combined_score\n" + rows("{u} {v} 900"),
    "pandas index": ",source,target\n" + rows("{i},{u},{v}"),
    "pandas index, odd words": ",wer,wen\n" + rows("{i},{u},{v}"),
    "pandas index twice": ",Unnamed: 0,wer,wen\n" + rows("{i},{i},{u},{v}"),
    "pandas unnamed": ",0,1\n" + rows("{i},{u},{v}"),
    "pandas unnamed, no index": "0,1\n" + PLAIN,
    "R write.csv": '"","V1","V2"\n' + rows('"{n}","{u}","{v}"'),
    "R write.table": '"from" "to"\n' + rows('"{n}" "{u}" "{v}"'),
    "R write.table, subset": "from to weight\n" + rows("{n}7 {u} {v} 2"),
    "R three unnamed": "V1,V2,V3\n" + rows("{u},{v},{n}"),
    "Excel sep": "sep=;\r\nfrom;to\r\n" + rows("{u};{v}"),
    "Excel Europe": "von;nach;Gewicht\n" + rows("{u};{v};0,75") + ";;\n",
    "Excel margin": ",,\n,source,target,,\n" + rows(",{u},{v},,"),
    "titles": "\ufeffContact survey,\nExported:,today\n,\nsource,target\n" + PLAIN,
    "title with a comma": "Survey, wave 2\n\nsource,target\n" + PLAIN,
    "title above spaces": "Contacts from 2019 to 2020\nsource target\n" + rows("{u} {v}"),
    "wide title, common words": "Survey, wave 2\n\nperson,friend\n" + PLAIN,
    "wide title, odd words": "Survey,2024\nBy,Kim\nwer,wen,wie oft\n" + rows("{u},{v},{n}"),
    "footnote": "from,to\n" + PLAIN + "\nSource: our survey, wave 2\n",
    "pandas unnamed, named weights": "0,1,weight\n" + rows("{u},{v},{n}"),
    "title above tabs": "Contact survey\nsource\ttarget\n" + rows("{u}\t{v}"),
    "common words": "Person,Friend\n" + PLAIN,
    "odd words above numbers": "wer,wen,wie oft\n" + rows("{u},{v},{n}"),
    "a heading that is also a value": "name,partner,work\n" + rows("{u},{v},work"),
    "year first": "year,exporter,importer\n" + rows("2020,{u},{v}"),
    "dates from and to": "name,partner,from,to\n" + rows("{u},{v},2020-01-0{n},2021-01-01"),
    "sides described": "source_type,target_type,from,to\n" + rows("a,b,{u},{v}"),
    "relation between": "subject,relation,object\n" + rows("{u},knows,{v}"),
    "two files joined": "from,to\n" + PLAIN + "from,to\n" + PLAIN,
    "total": "from,to,weight\n" + rows("{u},{v},1") + "Total,,4\n",
    "total in German": "von,nach,Gewicht\n" + rows("{u},{v},{n}") + "Summe,,10\n",
    "Markdown": "| from | to |\n|---|---|\n" + rows("| {u} | {v} |"),
    "our own, padded": "source, target, source:inferred, x\n" + rows("{u}, {v}, false, 1"),
    "old Mac": ("source,target\n" + PLAIN).replace("\n", "\r"),
    "doubled returns": ("source,target\n" + PLAIN).replace("\n", "\r\r\n"),
    "spaces, then a tab": rows("{u} {v}\t{n}"),
    "spaces and decimal commas": rows("{u} {v} 0,5"),
    "comments": "# it's \"odd\n" + PLAIN + "#Ana,Dev\n% done, at last\n",
    "a comment with no space": '#note, "odd\n' + PLAIN,
    "note on two lines": 'from,to,note\nAna,Bo,"met\n# twice"\n' + PLAIN,
    "NetworkX commas": rows("{u},{v},{{'weight': 2, 'kind': 'a b'}}"),
}
WITH_NUMBERS = {
    "no header": rows("{u},{v}", NUMBERED),
    "any header": "wer,wen\n" + rows("{u},{v}", NUMBERED),
    "pandas unnamed": ",0,1\n" + rows("{i},{u},{v}", NUMBERED),
    "pandas unnamed, weights": "0,1,2\n" + rows("{u},{v},0.5", NUMBERED),
    "pandas with spaces": " source target\n" + rows("{i} {u} {v}", NUMBERED),
    "pandas floats": "from,to\n" + rows("{u},{v}.0", NUMBERED),
    "Excel exponents": "from,to\n" + rows("{u},{v}.00E+00", NUMBERED),
    "R write.table": '"V1" "V2"\n' + rows('"{n}" {u} {v}', NUMBERED),
    "R three unnamed": "V1,V2,V3\n" + rows("{u},{v},{n}", NUMBERED),
    "SNAP": "# Nodes: 4 Edges: 4\n# FromNodeId\tToNodeId\n" + rows("{u}\t{v}", NUMBERED),
    "commented header": "# t i j\n" + rows("7 {u} {v}", NUMBERED),
    "Netzschleuder": "# source, target, weight\n" + rows("{u},{v},1", NUMBERED),
    "KONECT": "% sym positive\n% 4 4 4\n" + rows("{u} {v} 1 {i} ", NUMBERED),
    "layers": "layer,node1,node2\n" + rows("1,{u},{v}", NUMBERED),
    "networkDynamic": "onset,terminus,tail,head\n" + rows("{i},9,{u},{v}", NUMBERED),
    "numbered rows": "id,person,friend\n" + rows("{n},{u},{v}", NUMBERED),
    "four by four": rows("{u} {v} 1 {n}", NUMBERED),
    "SocioPatterns": rows("{n}20 {u} {v}", NUMBERED),
    "SocioPatterns with classes": rows("138598202{n} {u} {v} MP MP", NUMBERED),
    "arrows": rows("{u} -- {v}", NUMBERED),
    "times from 0": rows("{u}  {v}\t{i}", NUMBERED),
    "date and time": rows("{u} {v} 2020-01-01 10:00:0{n}", NUMBERED),
    "some weights": "1 2\n1 3 0.5\n2 3\n3 4 # new\n",
    "NetworkX": rows("{u} {v} {{}}", NUMBERED),
    "NetworkX and NumPy": rows("{u} {v} {{'weight': np.float64(0.5)}}", NUMBERED),
}


@pytest.mark.parametrize("text", WITH_NAMES.values(), ids=WITH_NAMES)
def test_layouts_with_names(read, spell, text):
    assert spell(read(text)) == NAMES


@pytest.mark.parametrize("text", WITH_NUMBERS.values(), ids=WITH_NUMBERS)
def test_layouts_with_numbers(read, spell, text):
    assert spell(read(text, "network.txt")) == NUMBERS


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("source,target\nNA,null\n007,7\n7,1e3\n", ["NA", "null", "007", "7", "1e3"]),
        ('source, target\n"Lee, Ana", Bo Chen\nBo Chen ,Cy\n', ["Lee, Ana", "Bo Chen", "Cy"]),
        ("Lee, Ana;Chen, Bo\nChen, Bo;Rao, Cy\n", ["Lee, Ana", "Chen, Bo", "Rao, Cy"]),
        ("Ana Lee\tBo Chen\nBo Chen\tCy\n", ["Ana Lee", "Bo Chen", "Cy"]),
        ("555 12,555 34\n555 34,555 56\n", ["555 12", "555 34", "555 56"]),
        ("# languages\nC C#\nC# F#\n", ["C", "C#", "F#"]),
        ("source,target\n#art,#love\n#love,cats\n", ["#art", "#love", "cats"]),
        ("from,to\n#art,Ana\n#love,Ana\n", ["#art", "Ana", "#love"]),
        ('from,to\n5" disk,O\'Neil\n"#1 fan",\'=x\n', ['5" disk', "O'Neil", "#1 fan", "'=x"]),
        ("a,b\nb,c\n", ["a", "b", "c"]),
        ("n1,n2\nn2,n3\n", ["n1", "n2", "n3"]),
        ("p17,p22\np3,p4\n", ["p17", "p22", "p3", "p4"]),
        ("go,from\nfrom,to\nto,go\n", ["go", "from", "to"]),
        ("source,target\nsource,pipe\n", ["source", "pipe"]),
        ("wer,wen\na@x.org,b@x.org\n", ["a@x.org", "b@x.org"]),
        ("0 1 1\n0 2 1\n0 3 1\n", ["0", "1", "2", "3"]),
        ("Ana,Bo", ["Ana", "Bo"]),
        ("Ana,2020-01-01\nBo,2020-01-01\n", ["Ana", "2020-01-01", "Bo"]),
        ('"from","to"\n"ZA","NA"\n', ["ZA", "NA"]),
        ("User K,User L\nUser M,User N\nUser O,User P\n", [f"User {c}" for c in "KLMNOP"]),
        ("hub,2\n1,2\n1,3\n", ["hub", "2", "1", "3"]),
        ("Zo\u00eb,Bo\nBo,Cy\nCy,Zoe\u0308\n", ["Zo\u00eb", "Bo", "Cy"]),
    ],
)
def test_names_stay_as_typed(read, text, names):
    assert list(read(text)) == names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë", "Núñez O’Neil", "Åsa Öß"])
def test_encodings(read, encoding, name):
    assert list(read(f"from\tto\r\n{name}\tBo\r\n".encode(encoding))) == [name, "Bo"]


def test_gzip_and_capitals(read, spell):
    assert spell(read(gzip.compress(PLAIN.encode()), "NETWORK.CSV.GZ")) == NAMES


@pytest.mark.parametrize(
    ("text", "cause", "options", "expected"),
    [
        ("wer,wen\n" + PLAIN, "--header", {"header": True}, NAMES),
        ("Eli,Fay\n" + PLAIN, "--no-header", {"header": False}, NAMES + " Eli-Fay"),
        ("4 4\n" + rows("{u} {v}", NUMBERED), "numbers of nodes", {"header": True}, NUMBERS),
        (rows("{u},knows,{v}"), "--columns", {"columns": "1,3"}, NAMES),
        (rows("9{n} {u} {v}", NUMBERED), "--columns", {"columns": (2, 3)}, NUMBERS),
        ("ort,wer,wen\n" + rows("Ulm,{u},{v}"), "--header", {"columns": ("Wer", "wen")}, NAMES),
        ("a1,b7,from,to\n" + rows("{u},{v},2001,2005"), "--columns", {"columns": "a1,b7"}, NAMES),
        ("name,friend1,friend2\nAna,Bo,Cy\nCy,Bo,Dev\n", "adjlist", {"format": "adjlist"}, NAMES),
        ("Ana Bo Cy\nBo Cy\nCy Dev\nDev\n", "adjlist", {"format": "adjlist"}, NAMES),
        ("1 2 3\n2 3\n3 4\n", "adjlist", {"format": "adjlist"}, NUMBERS),
        ("By,Kim\nwer,wen\n" + PLAIN, "further down", {"columns": "wer,wen"}, NAMES),
        ("id,boss,years\n1,3,9\n2,3,7\n", "--columns", {"columns": "id,boss"}, "1-3 2-3"),
    ],
)
def test_an_unsafe_guess_names_the_option_that_settles_it(
    read, spell, text, cause, options, expected
):
    with pytest.raises(ValueError, match=cause):
        read(text)
    assert spell(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("header", "pattern", "columns"),
    [
        ("", "{i},{u},{v}", "2,3"),
        ("", '"{n}" {u} {v}', "2,3"),
        ("", "1 {u} {v} 1", "2,3"),
        ("", "{u} pp {v}", "1,3"),
        ("n,giver,taker", "{n},{u},{v}", "2,3"),
        ("giver,sex,taker", "{u},2,{v}", "1,3"),
        ("giver,taker,start,end", "{u},{v},1{n}0,2{n}0", "1,2"),
        ("person1,person2,from,to", "{u},{v},1990,2001", "1,2"),
        ("dept1,dept2,name1,name2", "Sales,Stores,{u},{v}", "3,4"),
        ("from_dept,from_name,to_dept,to_name", "Sales,{u},Sales,{v}", "2,4"),
    ],
)
def test_other_columns_are_never_taken_for_the_ends(read, header, pattern, columns):
    club = nx.relabel_nodes(nx.karate_club_graph(), str)
    text = f"{header}\n{rows(pattern, club.edges)}"
    with pytest.raises(ValueError, match="not clear .* --columns"):
        read(text)
    assert nx.utils.edges_equal(read(text, columns=columns).edges, club.edges)


def test_a_small_form_is_no_list_of_its_first_two_choices(read, spell):
    answers = ["Bo,Eli,Fay,Ana", "Gus,Hal,,Bo", "Bo,Gus,,Cy", "Ida,Bo,,Dev"]
    text = "Time,Closest,Next,Another,You\n" + "".join(f"3/4/2026 9:00:00,{a}\n" for a in answers)
    with pytest.raises(ValueError, match="--format adjlist.*--columns"):
        read(text)
    graph = read(text, format="adjlist", columns="You,Closest,Next,Another")
    assert set(graph["Ana"]) == {"Bo", "Eli", "Fay"}


def test_a_refusal_shows_the_first_rows(read):
    with pytest.raises(ValueError, match="starts: 'wer, wen / Ana, Bo / Ana, Cy'"):
        read("wer,wen\n" + PLAIN)


@pytest.mark.parametrize("name", ["NF-κB", "IL-1β", "99 ℃ 👩"])
def test_valid_utf8_is_never_taken_for_another_encoding(read, name):
    assert list(read(f"from,to\n{name},Bo\n")) == [name, "Bo"]


def test_another_code_page_is_read_with_a_warning_until_it_is_named(read, caplog):
    data = "from,to\nИван,Ольга\n".encode("cp1251")
    assert list(read(data, encoding="cp1251")) == ["Иван", "Ольга"]
    read("a+b-,~{c~}\n")
    assert not caplog.text
    read(data)
    assert "Windows-1252" in caplog.text and "--encoding" in caplog.text


def test_text_that_fits_no_usual_encoding_is_refused_until_it_is_named(read):
    data = "from,to\n田中,佐藤\n".encode("shift_jis")
    with pytest.raises(ValueError, match="--encoding"):
        read(data)
    assert list(read(data, encoding="shift_jis")) == ["田中", "佐藤"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a|1,x\tb|2,y\nb|2,y\tc|3,z\n", "network.tsv"),
        ("a|1,x pp b|2,y\nb|2,y pp c|3,z\n", "network.sif"),
        ("a|1,x b|2,y\nb|2,y c|3,z\n", "network.txt"),
    ],
)
def test_names_may_hold_other_delimiters(read, text, name):
    assert list(read(text, name)) == ["a|1,x", "b|2,y", "c|3,z"]


def test_cytoscapes_edge_table_has_its_ends_in_one_cell(read, spell):
    assert spell(read("SUID,interaction,name\n" + rows("{n},pp,{u} (pp) {v}"))) == NAMES


@pytest.mark.parametrize(
    ("text", "options", "arcs"),
    [
        ("a,b\nb,c\n", {}, None),
        ("a,b\nb,a\nb,c\nc,b\n", {}, None),
        ("a,b\nb,a\nb,c\n", {}, "ab ba bc"),
        ("a,b\nb,a\nb,c\n", {"directed": False}, None),
        ("b,a\nb,c\n", {"directed": True}, "ba bc"),
        ("% asym\nb a\nb c\n", {}, "ba bc"),
        ("from,to,weight\na,b,1\nb,a,5\n", {}, "ab ba"),
        ("from,to,weight\na,b,1\nb,a,0\n", {}, "ab"),
        ("Source,Target,Type\nb,a,Directed\nb,c,Undirected\n", {}, "ba bc cb"),
        ("Source,Target,Type\na,b,Undirected\nb,a,Undirected\nb,c,Undirected\n", {}, None),
    ],
)
def test_directions(read, text, options, arcs):
    graph = read(text, **options)
    assert (" ".join(sorted(map("".join, graph.edges))) if graph.is_directed() else None) == arcs


@pytest.mark.parametrize("blank", ["NA", "", "-99", "0"])
def test_a_table_of_nominations_keeps_its_other_columns_apart(read, spell, blank):
    text = "age,id,friend1,friend2\n4,1,2,3\n12,2,3,_\n11,3,4,_\n12,4,_,_\n".replace("_", blank)
    for graph in (read(text), read(text, format="adjlist")):
        assert (spell(graph), graph.nodes["1"]) == (NUMBERS, {"age": 4})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no edges"),
        ("source,target\n", "no edges"),
        ("# only\n# comments\n", "no edges"),
        ("1,1\n2,2\n", "no edges; left out 2 self-loops"),
        ("name\nAna\nBo\n", "an edge needs two columns"),
        ("name\nAna Lee\nBo Chen\nCy Rao\n", "an edge needs two columns"),
        ("source,target\nAna,Bo\nCy\nBo,Dev\n", "line 3"),
        ("source,target\n\nAna,Bo\n,Cy\n", "line 4"),
        ("Ana\n" + PLAIN, "line 1"),
        ("Id,Label,class\n0,Ana,1\n1,Bo,0\n2,Cy,1\n", "--columns"),
        ("0,0,1,2,3,3\n1,2,2,3,4,5\n", "transpose"),
        ("Ana,Bo,Cy,Dev,Eli,Fay\n", "If each row is"),
        ("from to\n" + rows("{n}7 {u} {v}", NUMBERED), "header is one short"),
        ("Name,Friend 1,Friend 2,Friend 3\nAna,Bo,Cy,Dev\nBo,Eli,Fay,\n", "adjlist"),
        ("id,friend_1,friend_2\n1,2,3\n2,3,4\n3,4,5\n", "adjlist"),
        ("1,2,3\n2,3,NA\n3,4,1\n4,1,NA\n", "adjlist"),
        ("id,best friend,next friend\n1,2,3\n2,3,4\n3,4,1\n4,1,2\n", "adjlist"),
        ("id,f1,f2\n1,2,3\n2,3,4\n3,4,1\n4,1,2\n", "adjlist"),
        ("ego,alter,tie\n1,2,1\n1,3,0\n3,4,1\n", "'tie' may say which are edges"),
        ("from,to\nAna,Bo;Cy\nBo,Ana\nCy,Ana\n", "several nodes.*adjlist"),
        ("from,to\nAna,Bo;Cy;Dev\nBo,Ana\nCy,Ana\n", "several nodes.*adjlist"),
        ("user_id,movie_id,rating\n1,1,5\n1,2,3\n2,1,4\n", "--format two-mode"),
        ("pupil,grade,friend\n1,7,2\n2,8,3\n3,7,1\n", "--columns"),
        ("(1, 2)\n(2, 3)\n", "brackets"),
        ("Survey,2024\n" + PLAIN, "--header"),
        ("source\ttarget\nAna\tBo\nCy Rao\nBo\tDev\n", "line 3"),
        (",2\n1,2\n1,3\n", "line 1"),
        ("target,weight\nBo,2\nCy,1\n", "beside its weight"),
        ("#1 fan,Bo\n" + PLAIN, "Line 1 .* a name or a comment"),
        ("source,target\nAna,Bo\nLee, Ana,Bo\n", "Line 3 has 3 columns"),
        (PLAIN + "Lee, Eli,Fay\n", "Line 5 has 3 columns"),
        ("Ana Bo\nBo Cy Rao\nAna Dev\n", "Line 2 has 3 columns"),
        ("Ana Lee Bo Chen {}\nBo Chen Cy Rao {}\n", "Line 1 has 4 columns"),
        ('source,target\nAna,"Bo\nBo,Cy\n', "quote on line 2"),
        ("from,to\n" + PLAIN + "#1 fan,Bo\n", "Line 6 .* a name or a comment"),
        ('{"name": "Ana"}', "JSON"),
        ("Ana\tBo\nAna\tCy\nBo Cy\nCy\tDev\n", "line 3"),
        ("Date,Q1,Q2\nDay,You,Friend\n{},{},{}\n" + rows("2024-01-0{n},{u},{v}"), "second header"),
        ("from,to,weight\nname,name,kg\n" + rows("{u},{v},1"), "Line 2 .* second header"),
        ("from,to,weight\n" + rows("{u},{v},1") + "Dev,Ana,about 3\n", "holds 'about 3'"),
        ('from,to,weight\nAna,Bo,"1,200"\n', "holds '1,200'"),
        ("from;to;weight\nAna;Bo;1,5\nBo;Cy;1.200\n", "holds '1,5'"),
        ("from,to\n1,2\nNA,3\n", "line 3 an end is NA"),
        ("(0, 0) (0, 1)\n(0, 1) (1, 1)\n", "tuples"),
        ("imputation,source,target\n1,a,b\n2,a,b\n", "stacks several networks"),
        ("egoID,from,to\n1,1,2\n1,2,3\n2,1,2\n", "stacks several networks"),
        ("<!DOCTYPE html>\n<html lang=en>", "web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not text"),
        (gzip.compress(PLAIN.encode())[:-9], "Cannot read"),
    ],
)
def test_bad_files_are_refused_with_the_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_named_columns_become_attributes(read):
    graph = read("from;to;weight;code;kind;met\nAna;Bo;0,75;007;;TRUE\nBo;Cy;2;8;work;FALSE\n")
    assert graph.edges["Ana", "Bo"] == {"weight": 0.75, "code": "007", "met": True}
    assert graph.edges["Bo", "Cy"] == {"weight": 2, "code": "8", "kind": "work", "met": False}


@pytest.mark.parametrize(
    "text",
    [
        "from,to,Weight\nAna,Bo,-1\nBo,Cy,0\n",
        "from;to;edge weight\nAna;Bo;\nBo;Cy;0,00\n",
        "from,to,count,weight\nAna,Bo,0,1\nBo,Cy,1,0\n",
        "Ana Bo {'weight': 2}\nBo Cy {'weight': 0}\n",
    ],
)
def test_a_named_weight_of_zero_is_no_edge(read, spell, text):
    assert spell(read(text)) == "Ana-Bo Cy"


def test_two_mode_sides_have_their_own_numbers(read, spell):
    expected = "left-1-right-1 left-1-right-2"
    assert spell(read("% bip unweighted\n1 1\n1 2\n", "out.clubs")) == expected
    graph = read("1,1\n1,2\n", format="two-mode")
    assert spell(graph) == expected
    assert dict(graph.nodes(data="bipartite")) == {"left-1": 0, "right-1": 1, "right-2": 1}


def test_cytoscape_sif(read, spell):
    graph = read("Ana pp Bo Cy\nBo pd Cy\nCy pp Dev\nEli\n", "network.sif")
    assert spell(graph) == NAMES + " Eli"
    assert graph.edges["Bo", "Cy"] == {"interaction": "pd"}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_code_fence_is_no_part_of_a_table(read, save, spell, ending):
    edges, nodes = "```csv\nfrom,to\n" + rows("{u},{v}") + "```\n", "```\nAna\nBo\nZed\n```"
    graph = read(edges.replace("\n", ending), nodes=save(nodes.replace("\n", ending), "nodes.txt"))
    assert spell(graph) == f"{NAMES} Zed"


def test_full_width_digits_name_the_same_node(read, spell):
    assert spell(read("from,to\n" + rows("{u},{v}", NUMBERED).replace("3,4", "３,4"))) == NUMBERS


def test_a_row_of_units_is_not_taken_for_a_node(read, save):
    with pytest.raises(ValueError, match="Line 2 seems to be a second header"):
        read("from,to\n(name),(name)\n" + rows("{u},{v}"))
    people = save("id,age\nname,years\nAna,31\nBo,45\nCy,28\n", "nodes.csv")
    with pytest.raises(ValueError, match=r"nodes\.csv: Line 2 seems to be a second header"):
        read("from,to\n" + rows("{u},{v}"), nodes=people)


def test_a_first_node_with_a_word_for_a_number_is_no_header(read, save):
    people = save("id,age\nZoe,refused\nAna,31\nBo,45\nCy,28\n", "nodes.csv")
    assert "Zoe" in read("from,to\n" + rows("{u},{v}"), nodes=people)


def test_no_option_is_ignored_in_silence(read, spell):
    assert spell(read("Ana knows Bo DK\nCy knows DK\n", "net.sif", na="DK")) == "Ana-Bo Cy"
    with pytest.raises(ValueError, match="two-mode only if it says so"):
        read("*Vertices 2\n*Edges\n1 2\n", "net.net", format="two-mode")
    assert len(read("*Vertices 2 1\n*Edges\n1 2\n", "net.net", format="two-mode")) == 2
