"""TeX as one line of Unicode, with the brackets that keep its meaning: (a + b)/(2c), e^(−x)."""

import html
import re
import unicodedata
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

SUPERSCRIPTS = dict(zip("0123456789−⊤′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ′", strict=True))
SUBSCRIPTS = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303", "˙": "\u0307"}
RELATIONS = set("=≈≠<>≤≥←→⇒∝∈∼∣≡≪≫")
OPERATIONS = set("+−×·⋅⊙±")
SINGLE = re.compile(r"(?:[\d.]+|[∂∇Δ]?[^\W_][\u0300-\u036f]?)[⁰¹²³⁴-⁹⁻ᵀ′₀-₉]*|[*∗∞+−]")
SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^"}
SCRIPTS |= {"msubsup": "_^", "munderover": "_^"}


def linear(tex: str) -> str:
    try:
        text = write(convert_to_element(tex))
    except Exception:  # the converter has no common class for its errors; faulty TeX stays as it is
        return tex
    text = re.sub(r"\s+", " ", text).strip()
    return re.sub(r"(?<=[(\[{/‖]) (?![=≈≠<>≤≥←→+−×·⋅])| (?=[)\]},/;])", "", text)


def write(node: Element) -> str:
    if len(node) == 0:
        return symbol(node)
    parts = [write(child).strip() for child in node]
    if node.tag == "mfrac" and node.get("linethickness") == "0":
        return f"{parts[0]} choose {parts[1]}"
    if node.tag == "mfrac":
        return f"{grouped(parts[0])}/{grouped(parts[1])}"
    if node.tag == "msqrt":
        return f"√({row(list(node))})"
    if node.tag == "mroot":
        return f"({parts[0]})^(1/{grouped(parts[1])})"
    if node.tag == "mover" and parts[1] in ACCENTS:
        return grouped(parts[0]) + ACCENTS[parts[1]]
    if node.tag in SCRIPTS:
        base = f"({parts[0]})" if is_fraction(node[0]) else parts[0]
        scripts = "".join(map(script, SCRIPTS[node.tag], parts[1:]))
        gap = " " if re.search(r"[_^]", scripts) or is_word(base) else ""
        return f"{' ' * is_word(base)}{base}{scripts}{gap}"
    if node.tag in ("mtable", "mtr"):
        return ("; " if node.tag == "mtable" else ", ").join(parts)
    return row(list(node))


def row(nodes: list[Element]) -> str:
    line, texts = "", [write(node) for node in nodes]
    signs = RELATIONS | OPERATIONS | set("([{,;")
    for i, (node, text) in enumerate(zip(nodes, texts, strict=True)):
        before, after = line.rstrip()[-1:], "".join(texts[i + 1 :]).lstrip()[:1]
        if text in RELATIONS or (text in OPERATIONS and before and before not in signs):
            text = f" {text} "
        elif text in (",", ";") and node.tag == "mo":
            text += " "
        elif is_fraction(node):
            free_before = not before or before in signs - set("×·⋅⊙")
            free_after = not after or after in RELATIONS | set("+−)]},;")
            text = text if free_before and free_after else f"({text.strip()})"
        elif is_word(text) and node.tag != "mtext":
            text = f"{' ' * (before not in signs)}{text}{' ' * (after not in '([')}"
        line += text
    return line


def symbol(node: Element) -> str:
    if node.tag == "mspace":
        return " "
    text = html.unescape(node.text or "").removeprefix("\\")
    # Few terminal fonts have the bold and double-struck letters.
    return "".join(unicodedata.normalize("NFKC", c) if ord(c) > 0xFFFF else c for c in text)


def script(mark: str, text: str) -> str:
    small = SUPERSCRIPTS if mark == "^" else SUBSCRIPTS
    text = text.replace(" ", "") if not re.search(r"[a-z]{2}|_", text) else text
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    bare = len(text) == 1 or (mark == "_" and text.isalnum())
    return mark + (text if bare else grouped(text, always=True))


def grouped(text: str, always: bool = False) -> str:
    """In brackets, unless it is one symbol or already stands in a single pair."""
    if not always and (SINGLE.fullmatch(text) or re.fullmatch(r"√\([^()]*\)", text)):
        return text
    return text if re.fullmatch(r"\([^()]*\)", text) else f"({text})"


def is_fraction(node: Element) -> bool:
    while node.tag in ("mrow", "mstyle") and len(node) == 1:
        node = node[0]
    return node.tag == "mfrac" and node.get("linethickness") != "0"


def is_word(text: str) -> bool:
    return len(text) > 1 and text.isascii() and text.isalpha()
