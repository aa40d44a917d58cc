"""Put what was typed back into a form that was refused."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pbem.web import form_keys

Fields = dict[str, list[str]]
_NOT_TYPED = {"hidden", "file", "password", "submit", "button", "reset", "image"}


def refilled(html: str, posted: Fields) -> str:
    """Return the page with the posted form filled in and unfolded. A page that lacks the form is left as it is."""
    page, place = LexborHTMLParser(html), form_keys.place_of(posted[form_keys.FIELD][0])
    alike = [form for form in page.css("form") if form_keys.place_of(_hidden(form).get(form_keys.FIELD, "")) == place]
    if not alike:
        return html
    # The forms that one loop writes differ in their hidden fields.
    form = max(alike, key=lambda form: sum(value in posted.get(name, []) for name, value in _hidden(form).items()))
    unused = {name: list(values) for name, values in posted.items()}
    for field in form.css("input[name], select[name], textarea[name]"):
        if "disabled" not in field.attributes:
            _fill(field, unused.get(field.attributes["name"] or "", []))
    around = form.parent
    while around is not None:
        if around.tag == "details":
            _mark(around, "open", True)
        around = around.parent
    return page.html or html


def _hidden(form: LexborNode) -> dict[str, str]:
    fields = (field.attributes for field in form.css("input[type=hidden][name]"))
    return {field["name"] or "": field.get("value") or "" for field in fields}


def _fill(field: LexborNode, values: list[str]) -> None:
    kind = field.attributes.get("type")
    if kind in ("checkbox", "radio"):
        _mark(field, "checked", (field.attributes.get("value", "on") or "") in values)
    elif not values or kind in _NOT_TYPED:
        return
    elif field.tag == "select":
        for option in field.css("option"):
            _mark(option, "selected", (option.attributes.get("value", option.text().strip()) or "") in values)
    elif field.tag == "textarea":
        field.inner_html = ""
        # A browser drops the line end that follows the opening tag.
        field.insert_child("\n" + values.pop(0))
    else:
        field.attrs["value"] = values.pop(0)


def _mark(node: LexborNode, name: str, wanted: bool) -> None:
    if wanted:
        node.attrs[name] = ""
    elif name in node.attributes:
        del node.attrs[name]
