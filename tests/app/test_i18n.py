import pytest

from app.i18n import format_number, negotiate, translator
from scripts import translations


@pytest.mark.parametrize("catalogue", translations.CATALOGUES, ids=lambda path: path.stem)
def test_catalogue_is_complete(catalogue):
    assert translations.problems(catalogue, translations.sentences()) == [], "Run scripts/translations.py"


def test_sentences_and_their_numbers_are_translated():
    sentence = "Type one number, such as {decimal} or 3/4."
    assert translator("de")(sentence, decimal=-0.75) == "Gib eine Zahl ein, etwa −0,75 oder 3/4."
    assert translator("en")(sentence, decimal="{x}") == "Type one number, such as {x} or 3/4."


@pytest.mark.parametrize(
    ("number", "language", "text"),
    [(1000, "de", "1000"), (250000, "en", "250,000"), (-0.0, "cs", "0"), (1.5e-9, "cs", "1,5e−9")],
)
def test_numbers(number, language, text):
    assert format_number(number, language) == text


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("de-AT,en;q=0.9", "de"),
        ("fr, de;q=0.5, CS;q=0.8", "cs"),
        ("de;q=0", "en"),
        ("de;q=x", "en"),
        (None, "en"),
    ],
)
def test_negotiation(header, language):
    assert negotiate(header) == language


def test_sentences_are_found_in_nested_templates():
    script = r"""
    /** t("comment") */
    html`<p title=${t("a")}>It's
      ${on ? html`<b>${t('b {n}', { n })}${xs.map(() => html`${N_(`c`)}`)}</b>` : ""}`;
    t(
      "d \"δ\" " +
        "e",
    );
    t(mode === "x" ? "f" : "g"); split("no"); t(variable);
    """
    assert list(translations.in_page(script)) == ["a", "b {n}", "c", 'd "δ" e', "f", "g"]


def test_every_kind_of_problem_is_named_and_an_update_keeps_translations(tmp_path):
    path = tmp_path / "de.po"
    path.write_text(
        'msgid "old"\nmsgstr "alt"\n\n#, fuzzy\nmsgid "a"\nmsgstr "A"\n\nmsgid "{n} b"\nmsgstr "{m} B"\n'
    )
    used = {sentence: ["x.py"] for sentence in ("a", "{n} b", "c")}
    left = ["fuzzy: a", "placeholders differ: {n} b", "missing: c"]
    assert translations.problems(path, used) == ["unused: old", *left]
    translations.update(path, used)
    assert translations.problems(path, used) == left
