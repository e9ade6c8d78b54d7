"""The words that sheets use, in English, French and Italian."""

from evenhand.sim.base.errors import folded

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
_NOTES = (
    "note, notes, comment, comments, remark, remarks, description, "
    "commentaire, commentaires, remarque, remarques, nota, commento, commenti, descrizione"
)
# Of columns of numbers that card layout tools keep.
_LAYOUT = "id, no, index, order, cost, price, level, points, size, width, height, font, page, x, y"
_YES = "true, yes, y, x, 1, vrai, oui, vero, sì"
_NO = "false, no, n, 0, faux, non, falso"


def _folded_all(spellings: str) -> list[str]:
    return [folded(spelling) for spelling in spellings.split(",")]


_WORDS = {
    other: word for word, others in _SPELLINGS.items() for other in [word, *_folded_all(others)]
}
_NOTE_WORDS = frozenset(_folded_all(_NOTES))
LAYOUT_WORDS = frozenset(_folded_all(_LAYOUT))
FLAGS = dict.fromkeys(_folded_all(_YES), True) | dict.fromkeys(_folded_all(_NO), False)


def word_in(text: str) -> str | None:
    """Which of the words above this is, if any."""
    return _WORDS.get(folded(text.strip("`*: ")))


def is_notes(heading: str) -> bool:
    """As in "Notes", "My notes" or "Commentaire 2"."""
    return not _NOTE_WORDS.isdisjoint(folded(heading.strip("`*: ")).split("_"))
