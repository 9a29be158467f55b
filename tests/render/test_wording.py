from render.scene.wording import listed, nearest


def test_a_long_list_is_cut_short():
    assert listed("abc") == "a, b, c"
    assert listed("abc" * 1000, 2) == "a, b and 2,998 more"


def test_the_nearest_word_ignores_letter_case():
    assert nearest("FONTSIZ", ["color", "fontSize"]) == '; did you mean "fontSize"?'


def test_with_nothing_near_some_of_the_known_words_are_named():
    assert nearest("x", map(str, range(100))).endswith("38, 39 and 60 more")
    assert nearest("x", []) == ""
