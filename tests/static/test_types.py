from tests.static.generate_types import TARGET, generate


def test_the_types_of_the_replies_follow_the_models(node):
    assert TARGET.read_text() == generate(), "Run `make types`."
