import pytest

pytestmark = pytest.mark.slow


def test_the_playground_follows_every_slider_after_the_whole_chapter_has_run(lab):
    lab.open("08_augmentation")
    assert lab.run_all() == []

    playground = lab.explorer("elastic strength")
    playground.wait_for()
    height = playground.bounding_box()["height"]
    sliders = playground.locator(".widget-slider").all()
    assert len(sliders) == 9
    for slider in sliders:
        before = lab.picture(playground)
        lab.drag(slider, to=0.7 if lab.position(slider) < 0.5 else 0.3)
        lab.wait_for_new_picture(playground, before)
        lab.wait_until_idle()

    for menu, item in zip(playground.locator("select").all(), ["8", "scatter"], strict=True):
        before = lab.picture(playground)
        menu.select_option(label=item)
        lab.wait_for_new_picture(playground, before)

    assert "Cannot draw" not in playground.inner_text()
    assert playground.locator("img").count() == 1
    assert playground.bounding_box()["height"] == pytest.approx(height, abs=2)
