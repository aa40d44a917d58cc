"""Read a page's forms, and post them as a browser without JavaScript does."""

from dataclasses import dataclass
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser


@dataclass
class Form:
    page: str
    action: str
    fields: dict
    """What would be posted as it stands, without any button."""
    buttons: list
    typed: list
    """The names of the fields that take any text."""

    def post(self, client, follow=False, **more):
        return client.post(self.action, self.fields | more, follow=follow, headers={"Referer": self.page})


def forms_in(response):
    forms = []
    for form in LexborHTMLParser(response.text).css("form[method=post]"):
        fields = {}
        for field in form.css("input[name], textarea[name], select[name]"):
            given = field.attributes
            if field.tag == "select":
                option = field.css_first("option[selected]") or field.css_first("option")
                value = option.attributes.get("value", option.text()) if option else ""
            elif field.tag == "textarea":
                value = field.text()
            elif given.get("type") in ("checkbox", "radio"):
                if "checked" not in given:
                    continue
                value = given.get("value", "on")
            else:
                value = given.get("value")
            fields.setdefault(given["name"], []).append(value or "")
        buttons = [each.attributes for each in form.css("button:not([type=button])")]
        typed = form.css("textarea[name], input[name]:is(:not([type]), [type=text], [type=email], [type=url])")
        forms.append(
            Form(
                response.wsgi_request.build_absolute_uri(),
                urljoin(response.wsgi_request.get_full_path(), form.attributes.get("action") or ""),
                fields,
                [{each["name"]: each.get("value") or ""} if "name" in each else {} for each in buttons] or [{}],
                [field.attributes["name"] for field in typed],
            )
        )
    return forms


def form_with(response, name):
    return next(form for form in forms_in(response) if name in form.fields)
