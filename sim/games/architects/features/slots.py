"""Each wonder's, token's and medal's own place in a field, whatever else is in the box.

Published components have fixed slots. An invented one gets a spare slot, by its name.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Slots:
    published: list[str]
    spare: int

    @property
    def count(self) -> int:
        return len(self.published) + self.spare

    def of(self, names: Iterable[str]) -> dict[str, int]:
        """Each name's slot. Invented names share a slot only once the spare slots run out."""
        slots: dict[str, int] = {}
        for name in names:
            if name in self.published:
                slots[name] = self.published.index(name)
                continue
            start = zlib.crc32(name.encode())
            tried = [len(self.published) + (start + n) % self.spare for n in range(self.spare)]
            slots[name] = next((slot for slot in tried if slot not in slots.values()), tried[0])
        return slots


# Stored networks rely on these orders.
WONDERS = Slots(
    ["alexandria", "babylon", "ephesus", "giza", "halicarnassus", "olympia", "rhodes"], spare=9
)
TOKENS = Slots(
    [
        *["architecture", "crafts", "culture", "decor", "economy", "education", "engineering"],
        *["jewellery", "politics", "propaganda", "science", "strategy", "tactics", "urbanism"],
        *["domestication", "entrenchment", "logistics"],
    ],
    spare=15,
)
MEDALS = Slots(
    [
        *["all_three", "double_victory", "four_colours", "seven_cards", "stages_and_cat"],
        *["three_blue", "three_green", "three_grey", "three_icons", "three_red", "three_stages"],
        "two_tokens",
    ],
    spare=12,
)
