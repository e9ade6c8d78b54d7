"""The words that sheets use, in English, French and Italian."""

import re

from evenhand.sim.base.errors import normalized
from evenhand.sim.tabular.headings import Vocabulary, words_of

CARD, DECK, COUNT, TOTAL = "card", "deck", "count", "total"
KEY, VALUE, SETTINGS = "key", "value", "settings"

_SPELLINGS = {
    CARD: "cards, card name, card type, carte, cartes, carta",
    DECK: "decks, deck name, pile, paquet, paquets, pioche, pioches, mazzo, mazzi",
    COUNT: "counts, number, quantity, qty, amount, copies, n, nombre, nb, quantité, qté, "
    "exemplaires, numero, quantità, copie, conteggio",
    TOTAL: "totals, sum, grand total, total cards, totaux, somme, total général, totale, totali, "
    "somma, totale complessivo",
    KEY: "setting, clé, clef, chiave",
    VALUE: "valeur, valore",
    SETTINGS: "réglages, paramètres, impostazioni",
}
# The headings of a deck table. "Number" may be a card's own, and "type" one of its traits.
DECK_HEADINGS = Vocabulary(
    {
        CARD: "card | card name, carte, carta | card type",
        DECK: "deck | deck name, paquet, mazzo, mazzi | pile, pioche",
        COUNT: "count | quantity, quantities, qty, copies, quantité, qté, exemplaires, quantità, "
        "copie, conteggio, number of cards, no of cards, num cards, # of cards, # cards "
        "| amount | number, num, n, nombre, nb, numero",
    },
    {COUNT: "card cards of in per deck to print # number num no n nombre nb de d numero di"},
)
_BLANK = re.compile(r"[-–—?_.\s]*|#?n/?a|nan|null|none|unknown|\\n", re.IGNORECASE)
_NOTES = (
    "note, notes, comment, comments, remark, remarks, description, "
    "commentaire, commentaires, remarque, remarques, nota, commento, commenti, descrizione"
)
# Headings of columns of numbers that card layout tools keep, and that count no cards.
_LAYOUT = "id, no, index, order, cost, price, level, points, size, width, height, font, page, x, y"
_YES = "true, yes, y, x, 1, vrai, oui, vero, sì"
_NO = "false, no, n, 0, faux, non, falso"


def _normalized_all(spellings: str) -> list[str]:
    return [normalized(spelling) for spelling in spellings.split(",")]


_WORDS = {
    other: word for word, others in _SPELLINGS.items() for other in [word, *_normalized_all(others)]
}
_NOTE_WORDS = frozenset(_normalized_all(_NOTES))
LAYOUT_WORDS = frozenset(_normalized_all(_LAYOUT))
FLAGS = dict.fromkeys(_normalized_all(_YES), True) | dict.fromkeys(_normalized_all(_NO), False)


def word_in(text: str) -> str | None:
    """Which of the words above this is, if any."""
    return _WORDS.get(normalized(text.strip("`*: ")))


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(text.strip()))


def is_notes(heading: str) -> bool:
    """Whether a heading marks notes, as "Notes", "My notes" and "Commentaire 2" do."""
    return not _NOTE_WORDS.isdisjoint(words_of(heading))
