"""Take out of a text's HTML what could run, or reach the rest of the page."""

import re

from turbohtml.clean import DEFAULT_CSS_PROPERTIES, OnDisallowed, Policy, sanitize

# Close to what JupyterLab's sanitiser allows. Forms are left out: they lead nowhere there either.
TAGS = """a abbr acronym address article aside audio b bdi bdo big blockquote br caption center cite
code col colgroup data dd del details dfn div dl dt em fieldset figcaption figure font footer h1 h2
h3 h4 h5 h6 header hgroup hr i img input ins kbd label legend li mark meter nobr ol p pre progress q
s samp section small source span strike strong sub summary sup table tbody td tfoot th thead time tr
tt u ul var video wbr"""
ATTRIBUTES = """align alt bgcolor border cellpadding cellspacing checked class color colspan
controls dir face headers height hidden href id lang loop max min muted open poster reversed rowspan
scope size span src start style title type valign value width"""
STYLES = """align-items background border border-radius border-spacing border-style border-width
box-shadow box-sizing column-gap flex flex-direction flex-wrap gap grid-template-columns
justify-content list-style list-style-type margin max-height max-width min-height min-width opacity
outline overflow-x overflow-y padding row-gap table-layout text-shadow text-transform visibility"""
SIDES = ["top", "right", "bottom", "left"]
EDGES = [f"{name}-{side}" for name in ["border", "margin", "padding"] for side in SIDES]
# A browser reads all that follows one of these as its content, up to an end tag that never comes.
UNCLOSED = re.compile(
    r"<(?=(script|style|title|textarea|xmp|iframe|noembed|noframes|noscript|plaintext|template"
    r"|select|svg|math)[\s/>](?!.*</\1))",
    re.IGNORECASE | re.DOTALL,
)


def sanitise(html: str) -> str:
    policy = Policy(
        tags=frozenset(TAGS.split()),
        attributes={"*": frozenset(ATTRIBUTES.split()), "a": frozenset(["download", "name"])},
        url_schemes=frozenset(["http", "https", "ftp", "mailto", "tel", "data", "attachment"]),
        css_properties=DEFAULT_CSS_PROPERTIES.union(STYLES.split(), EDGES),
        on_disallowed_tag=OnDisallowed.STRIP,
        remove_with_content=frozenset(["script", "style"]),
        attribute_filter=allowed,
        set_attributes={"input": {"disabled": ""}},
    )
    return sanitize(UNCLOSED.sub("&lt;", html), policy)


def allowed(tag: str, attribute: str, value: str) -> str | None:
    """Keep the page's own classes and ids from the text, and other hosts out of its styles."""
    match attribute:
        case "class":
            return (
                " ".join(re.findall(r"(?<!\S)(?:alert|language-|\w+jax_ignore)\S*", value)) or None
            )
        case "id" if value.startswith(("site-", "MJX-")):
            return None
        case "href" if re.match(r"(?i)\W*data:", value):
            return None
        case "style":
            rules = value.split(";")
            return ";".join(rule for rule in rules if not re.search(r"(?i)url|image|\\", rule))
    return value
