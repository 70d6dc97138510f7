import io
import re

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from filming import cells, positions
from pages import button, cell, choose, moves
from PIL import ExifTags, Image
from playwright.sync_api import expect

from sparring.devices.vision.squares import EDGES, cell_name
from sparring.devices.vision.studio.film import Film

LARGE = "draughts:variant=international"
D4, TURN_CLOCKWISE = 35, 6
HAND_OVER = """([kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "board.jpg"));
  const options = { bubbles: true, clipboardData: data, dataTransfer: data };
  document.body.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, options) : new DragEvent(kind, options));
}"""


def jpeg(kinds, hand=None, scale=1):
    """Stored on its side, as a phone does."""
    image = Film(1, calm=True, side=round(len(kinds) ** 0.5)).still(kinds, hand)
    picture, exif, file = Image.fromarray(np.rot90(image)[..., ::-1]), Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = TURN_CLOCKWISE
    picture.resize((scale * picture.width, scale * picture.height)).save(file, "JPEG", quality=92, exif=exif)
    return file.getvalue()


def name(at):
    return cell_name(at, 8)


def give(page, label, content):
    with page.expect_file_chooser() as chooser:
        button(page, label).click()
    chooser.value.set_files({"name": "board.jpg", "mimeType": "image/jpeg", "buffer": content})
    return chooser.value.element


def test_a_phones_large_photo_is_shrunk_and_sets_up_its_own_board(visit):
    page = visit("/analysis", viewport={"width": 375, "height": 667}, is_mobile=True, has_touch=True)
    (start,) = positions(LARGE)
    page.evaluate("() => { const send = fetch; fetch = (to, how) => (window.sent ??= how.body?.size, send(to, how)) }")
    button(page, "Photo…").click()
    content = jpeg(cells(start), scale=7)
    assert give(page, "Take a photo", content).get_attribute("capture") == "environment"
    expect(page.locator("dialog .notice")).to_contain_text("The board is 10\u00d710")
    assert page.evaluate("sent") < len(content) / 2
    edge = page.request.post(f"/api/v1/photos?game={LARGE}", data=content).json()["white"]
    expect(page.get_by_label("Where White sits").locator("option:checked")).to_contain_text(edge)
    assert page.get_by_role("dialog").evaluate("(box) => box.scrollWidth <= box.clientWidth")
    choose(page, "To move", "Black")
    button(page, "Analyse").click()
    expect(page.get_by_role("textbox", name="FEN")).to_have_value("B" + str(start)[1:])
    expect(page.get_by_role("combobox", name="Variant").locator("option:checked")).to_have_text("International")


def test_a_ring_goes_with_a_correction_which_turns_with_the_board(visit):
    page = visit("/analysis")
    with page.expect_response("**/photos?*") as answer:
        page.evaluate(HAND_OVER, ["drop", list(jpeg(cells(*positions("draughts")), hand=D4))])
    seen, editor = answer.value.json(), page.locator(".editor")
    hidden = next(at for at in seen["doubtful"] if (at // 8 + at) % 2 and name(at) not in seen["fen"])
    expect(cell(editor, name(hidden))).to_have_attribute("aria-label", f"{name(hidden)}, empty, doubtful")
    expect(page.locator("dialog .notice")).to_contain_text(name(hidden))
    faults = Axe().run(page).response["violations"]
    assert [fault["id"] for fault in faults if fault["impact"] in ("serious", "critical")] == []
    editor.get_by_label("black king", exact=True).check()
    cell(editor, name(hidden)).click()
    expect(cell(editor, name(hidden))).to_have_attribute("aria-label", f"{name(hidden)}, black king")
    expect(editor.locator(".ring.doubtful")).to_have_count(len(seen["doubtful"]) - 1)
    page.get_by_label("Where White sits").select_option(index=EDGES.index(seen["white"]) ^ 2)
    expect(cell(editor, name(63 - hidden))).to_have_attribute("aria-label", f"{name(63 - hidden)}, black king")


def test_an_illegal_reading_is_corrected_and_unsaved_moves_are_asked_about(visit):
    page = visit("/analysis")
    page.get_by_label("Type a move").fill("c3-d4")
    page.get_by_label("Type a move").press("Enter")
    expect(moves(page)).to_have_count(1)
    kinds = np.array(cells(*positions("draughts")))
    kinds[D4] = 1
    page.evaluate(HAND_OVER, ["paste", list(jpeg(kinds))])
    button(page, "Analyse").click()
    expect(page.locator(".editor .problem")).to_contain_text("more than 12 pieces")
    cell(page.locator(".editor"), "c3").click()
    button(page, "Analyse").click()
    expect(page.get_by_role("dialog")).to_contain_text("have not been saved")
    expect(moves(page)).to_have_count(1)
    button(page, "Replace").click()
    expect(page.get_by_role("textbox", name="FEN")).to_have_value(re.compile("W:Wa1,a3,b2,c1,d2,d4,"))
    expect(moves(page)).to_have_count(0)


def test_a_bad_picture_is_explained_and_a_busy_server_is_waited_for(visit):
    page, blank = visit("/analysis"), io.BytesIO()
    Image.new("RGB", (300, 300)).save(blank, "JPEG")
    button(page, "Photo…").click()
    give(page, "Choose a picture", b"words")
    expect(page.locator("dialog .problem")).to_contain_text("cannot open the file as a picture")
    page.route("**/photos?*", lambda route: route.fulfill(status=429, json={"error": "Busy"}), times=1)
    give(page, "Choose a picture", blank.getvalue())
    expect(page.locator("dialog .problem")).to_contain_text("shows no board")


def test_a_small_phone_shows_the_photo_and_the_whole_position_at_once(visit):
    page = visit("/analysis", viewport={"width": 360, "height": 600}, is_mobile=True, has_touch=True)
    button(page, "Photo…").click()
    give(page, "Take a photo", jpeg(cells(*positions("draughts")), hand=D4))
    expect(page.locator("dialog .notice")).to_be_visible()
    for part in (".photo", ".editor .board"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
