import pytest

pytestmark = pytest.mark.slow


def test_every_explorer_of_chapter_01_follows_its_first_slider(lab):
    lab.open("01_two_layer_net")
    assert lab.run_all() == []

    explorers = lab.explorers().filter(has=lab.page.locator(".widget-slider"))
    explorers.first.wait_for()
    for explorer in explorers.all():
        slider = lab.slider(within=explorer)
        before, height = lab.picture(explorer), explorer.bounding_box()["height"]

        lab.drag(slider, to=1 if lab.position(slider) < 0.5 else 0)

        lab.wait_for_new_picture(explorer, before)
        lab.wait_until_idle()
        assert explorer.locator("img").count() == 1
        assert explorer.bounding_box()["height"] == pytest.approx(height, abs=2)
