"""Ways to act on the app's pages."""


def sit(page, game, *seats, **more):
    table = page.request.post("/api/v1/tables", data={"game": game, "seats": seats, **more}).json()
    page.goto(f"/play/{table['id']}")
    page.locator(".stage").wait_for()
    return page


def cell(page, name):
    return page.locator(f'[role=gridcell][aria-label^="{name},"]').first


def pick(page, *names):
    for name in names:
        page.locator(f'[role=gridcell][aria-label^="{name},"][aria-label$="can be picked"]').first.click()


def type_move(page, move):
    page.locator('[aria-label$="can be picked"]').first.wait_for()
    page.get_by_label("Type a move").fill(move)
    page.keyboard.press("Enter")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.select_option(label=option)


def moves(page):
    return page.locator(".moves button, .notation button")
