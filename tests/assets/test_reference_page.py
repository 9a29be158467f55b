from scripts.scene_reference import PAGE, current_page


def test_the_reference_follows_the_declarations():
    assert PAGE.read_text("utf-8") == current_page(), "run: python -m scripts.scene_reference"
