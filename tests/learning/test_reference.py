"""The reference and the charts, in the kit and through all three doors."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from games.kit.catalogue import find_game, game_names
from games.kit.charts import Cell, Chart
from games.kit.pack_io.uploads import check_files
from games.kit.reference import Reference, Topic
from games.kit.testing import assert_reference_holds
from pbem.reports import reference_text
from tests.api.calling import Caller
from tests.mail.correspondence import RED, answer, attachments, new_mail, post, sent, text_of
from tests.matches.playing import started
from tests.web.clients import as_player, new_client

pytestmark = pytest.mark.django_db


def numbered(*cases):
    return Reference([Topic(case, case, "", [case]) for case in cases])


def html(response):
    assert response.status_code == 200
    return LexborHTMLParser(response.content)


@pytest.mark.parametrize(
    ("cases", "nearest"),
    [
        ("5.0 5.21 5.31 5.35 8.9A L660", {"5.3": "5.31", "5.34": "5.35", "5": "5.0", "8.9a": "8.9A", "l660": "L660"}),
        ("9.1 9.1.1 9.9 9.12 12.1", {"9.10": "9.9", "9.1.4": "9.1", "9.12.3": "9.12", "12": "12.1", "12.0": "12.1"}),
        ("4.3 4.3b 4.4a", {"4.3c": "4.3", "4.4": "4.4a", "4.0": "4.3"}),
    ],
)
def test_a_finer_or_coarser_number_finds_the_nearest_topic(cases, nearest):
    reference = numbered(*cases.split())
    assert {number: reference.for_rule(number).slug for number in nearest} == nearest
    assert [reference.for_rule(each) for each in ("7.1", "", "x", "5..")] == [None] * 4


@pytest.mark.parametrize(
    ("topic", "fault"),
    [
        (Topic("a", "A", "[b](b)", ["1"]), "links"),
        (Topic("a", "A", "", ["1"], charts=["b"]), "names the charts"),
        (Topic("a", "A", "", ["2"]), "in no topic"),
        (Topic("a", "A", '```diagram\ncaption = ""\nsize = [1, 1]\nmarks = { 0202 = "" }\n```', ["1"]), "outside"),
        (Topic("a", "A", "", ["1"]), "lead to no topic"),
    ],
)
def test_the_check_finds_what_is_wrong_with_a_reference(taught, topic, fault):
    taught.reference = Reference([topic])
    with pytest.raises(AssertionError, match=fault):
        assert_reference_holds(taught, ["1"])


@pytest.mark.parametrize("name", sorted(set(game_names()) - {"ambush"}))
def test_every_topic_and_chart_of_a_shipped_game_can_be_read(name):
    game, client = find_game(name), new_client()
    assert len(html(client.get(f"/games/{name}/rules/")).css(".topics li")) == len(game.reference)
    for topic in game.reference:
        assert html(client.get(f"/games/{name}/rules/{topic.slug}/")).css_first("h1").text() == topic.title
        assert game.reference.named(topic.slug) is topic
        assert reference_text.topic_sections(topic)
    assert len(html(client.get(f"/games/{name}/charts/")).css(".chart")) == len(game.charts(game.components()))


def test_a_topic_has_its_links_and_diagram_and_no_raw_html(taught):
    client = new_client()
    page = html(client.get("/games/ambush/rules/moving/")).css_first("article")
    assert page.css_first("a").attributes["href"] == "/games/ambush/rules/fighting/"
    assert "<script>alert(1)</script>" in page.text()
    assert client.get(page.css_first("img").attributes["src"]).content.startswith(b"\x89PNG")
    assert client.get("/games/ambush/rules/9.1/")["Location"] == "/games/ambush/rules/?q=9.1"
    assert client.get("/games/ambush/rules/3.14/")["Location"] == "/games/ambush/rules/fighting/"
    assert [cell.text() for cell in html(client.get("/games/ambush/rules/fighting/")).css("td")] == ["Miss†", "Hit"]


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("shelter", ["Close combat"]),
        ("rule 2", ["Getting about"]),
        ("SQUADS Walk", ["Getting about"]),
        ("<b>", []),
    ],
)
def test_the_search(taught, query, titles):
    page = html(new_client().get("/games/ambush/rules/", {"q": query}))
    assert [link.text() for link in page.css(".topics a")] == titles
    assert [
        each["title"] for each in new_client().get("/api/v1/games/ambush/rules/", {"q": query}).json()["results"]
    ] == titles


def test_the_manual_links_only_its_own_pages():
    client = new_client()
    links = {link.attributes["href"] for link in html(client.get("/manual/mail/")).css("article a")}
    assert "/manual/playing/" in links
    assert {client.get(link).status_code for link in links} == {200}


def test_a_scenarios_size_is_shown_before_starting(match):
    for path in ("/games/ambush/", "/new/ambush/"):
        assert [tag.text() for tag in html(as_player("red").get(path)).css(".tag")] == [
            "4 turns",
            "5 units",
            "56 hexes",
        ]
    assert "It has 4 turns, 5 units and 56 hexes." in text_of(sent()[0])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("help moving", 'it may fight ("help fighting")'),
        ("help 2", "[example] move R1 to 0303"),
        ("Help rule 3.14", "- Woods give shelter."),
        ("help with close combat", 'Reply "help crt"'),
        ("help crt", "[chart] 1    Miss†"),
        ("help key", "R1: Its name."),
        ("units", "R1: Its name."),
        ("help rules", "[topic] fighting: Close combat"),
        ("help shelter", 'The rules speak of it in "help fighting"'),
        ("help open-table dice", "A die reads from 1 up."),
    ],
)
def test_help_by_mail(taught, moving, text, words):
    assert words in text_of(answer(moving, text))


def test_a_mail_gets_each_topic_once_and_only_a_few(taught, moving):
    assert text_of(answer(moving, "help moving\nhelp 2\nhelp walk")).count("== Getting about ==") == 1
    many = "\n".join(f"help open-table {topic.slug}" for topic in find_game("open-table").reference)
    assert "may ask for 5 topics and charts at most" in text_of(answer(moving, many))


def test_a_wide_chart_is_mailed_in_blocks_that_repeat_the_headings():
    chart = Chart("crt", "CRT", ["Die", *(f"{n}-1" for n in range(1, 20))], [[Cell("1"), *[Cell("D1")] * 19]])
    lines = reference_text.chart_sections(chart)[0].lines
    assert [line[:3] for line in lines] == ["Die", "1  ", "", "Die", "1  "]
    assert (max(map(len, lines)) <= 70, " ".join(lines).count("D1")) == (True, 19)


def test_a_mail_without_a_match_names_the_game(taught, moving):
    (told,) = post(new_mail(RED, "help moving in Ambush"))
    assert "See moving-1.png: R1 walks into the village." in text_of(told)
    assert attachments(told)["moving-1.png"].startswith(b"\x89PNG")
    (told,) = post(new_mail(RED, "help shelter"))
    assert "name the game" in text_of(told)


def test_a_refusal_leads_to_its_topic_through_every_door(taught, match, moving, settings):
    settings.PBEM_PUBLIC_URL, wrong, topic = (
        "https://pbem.example",
        "move R1 to 0707",
        f"/matches/{match.id}/rules/moving/",
    )
    told = answer(moving, wrong)
    assert 'To have a rule explained, reply "help 2".' in text_of(told)
    assert '<a href="https://pbem.example/games/ambush/rules/moving/"' in told.get_body(("html",)).get_content()
    page = html(
        as_player("red").post(f"/matches/{match.id}/orders/", {"text": wrong, "step": match.steps}, follow=True)
    )
    assert page.css_first("main .message.error a").attributes["href"] == topic
    (fault,) = (
        Caller("red", match.id).request("post", "orders/", {"text": wrong, "question": match.steps}).json()["faults"]
    )
    assert (fault["rule"], fault["topic"]) == ("2", "moving")
    red, tried = Caller("red", match.id), {"text": f"try {wrong}", "question": match.steps}
    (foreseen,) = red.request("post", "preview/", {"text": tried["text"]}).json()["foreseen"]
    assert foreseen["topics"] == {"2": "moving"}
    red.request("post", "orders/", tried)
    sent()
    assert {"2": "moving"} in [each["topics"] for each in red.request("get", "events/").json()["results"]]


def test_a_matchs_charts_are_its_packs_and_not_for_spectators(taught, monkeypatch):
    def charts(components):
        return [
            Chart("crt", "Results", ["Pack"], [[Cell("shipped" if components is taught.components() else "custom")]])
        ]

    monkeypatch.setitem(vars(taught), "charts", charts)
    changed = (taught.pack_folder / "map.toml").read_bytes().replace(b'label = "', b'label = "My ')
    match = started(pack=check_files(taught, {"map.toml": changed}).pack, open_to_spectators=True, door="mail")
    for path in ("charts/", "rules/fighting/"):
        assert html(as_player("red").get(f"/matches/{match.id}/{path}")).css_first("tbody th").text() == "custom"
        assert not html(as_player("nosy").get(f"/matches/{match.id}/{path}")).css(".chart")
    assert Caller("red", match.id).get("charts/")["results"][0]["rows"][0][0]["text"] == "custom"
    assert Caller("nosy", match.id).request("get", "charts/").status_code == 403
    assert Caller().get("/games/ambush/charts/")["results"][0]["rows"][0][0]["text"] == "shipped"
    assert "[chart] custom" in text_of(answer(sent()[-1], "help crt"))


def test_the_open_tables_reference_holds():
    assert_reference_holds(find_game("open-table"))
