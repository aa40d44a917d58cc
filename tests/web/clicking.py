"""A player who decides from the side's own options, and gives every order by clicks."""

from tests.matches.playing import window


class Clicker:
    def __init__(self, visitor, match, side):
        self.visitor, self.page, self.match, self.side = visitor, visitor.page, match, side

    @property
    def sketch(self):
        return window(self.match, self.side).sketch("\n".join(self.visitor.draft))

    def hexes_of(self, side):
        return {piece.name: piece.hex for piece in self.sketch.drawing[0].pieces if piece.side == side and piece.hex}

    def select(self, unit):
        """By its counter if it is on the map, or else from the list of units that can act."""
        visitor, hex = self.visitor, self.hexes_of(self.side).get(unit)
        if self.page.locator(f'#card [data-piece="{unit}"][aria-pressed=true]').is_visible():
            return
        if self.page.locator("#card").is_visible():
            visitor.press("Close")
        if hex:
            visitor.tap(hex)
            if self.page.locator("#card .link").is_visible():
                visitor.click(self.page.locator("#card .link"))
            visitor.click(self.page.locator(f'#card [data-piece="{unit}"]'))
            return
        visitor.open_sheet()
        chip = self.page.locator(f'[data-actor="{unit}"]')
        if not chip.is_visible():
            visitor.click(self.page.locator(".actors:not([open]) summary"))
        visitor.click(chip)

    def give(self, unit, option):
        """Add one of the unit's options to the draft. Gives any preview that was shown on the way."""
        visitor, text, preview = self.visitor, str(option.order), ""
        before = len(visitor.draft)
        if unit:
            self.select(unit)
        elif not option.hex:
            visitor.open_sheet()
        if option.hex:
            visitor.tap(option.hex)
        if len(visitor.draft) == before:
            preview = self._choose(text)
        assert text in visitor.draft[-2:]
        return preview

    def _choose(self, text):
        page = self.page
        proposal = page.locator(".proposal").filter(has=page.get_by_text(text, exact=True))
        button = page.locator(f'[data-order="{text}"]:visible')
        if button.count():
            self.visitor.click(button.first)
        elif not proposal.count():
            for menu in page.locator(".menu:visible").all():
                menu.locator("select").focus()
                if menu.locator(f'option[value="{text}"]').count():
                    menu.locator("select").select_option(text)
                    self.visitor.click(menu.get_by_role("button", name="Choose"))
                    break
        if not proposal.count():
            return ""
        preview = proposal.inner_text()
        self.visitor.click(proposal.get_by_role("button", name="Add order"))
        return preview

    def options(self, unit, verb=""):
        return [option for option in self.sketch.options(unit) if str(option.order).startswith(verb)]

    def towards(self, unit, goals, verb=""):
        """The unit's option that ends nearest to any of these hexes."""
        distance = self.sketch.board.grid.distance
        on_map = (option for option in self.options(unit, verb) if option.hex)
        return min(on_map, key=lambda option: min(distance(option.hex, goal) for goal in goals))
