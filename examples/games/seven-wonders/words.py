"""The words that the sheets use."""

from enum import IntEnum

Resource = IntEnum("Resource", "WOOD STONE CLAY ORE GLASS PAPYRUS CLOTH", start=0)
Discount = IntEnum("Discount", "RAW GOODS", start=0)
Colour = IntEnum("Colour", "BROWN GREY YELLOW BLUE GREEN RED PURPLE", start=0)
# What a card can count: cards of a colour, and two more things.
Counted = IntEnum("Counted", "BROWN GREY YELLOW BLUE GREEN RED PURPLE STAGES DEFEATS", start=0)
Symbol = IntEnum("Symbol", "COMPASS TABLET GEAR ANY", start=0)
City = IntEnum("City", "LEFT SELF RIGHT", start=0)
Power = IntEnum("Power", "SEVENTH_CARD BUILD_DISCARD FREE_BUILD COPY_GUILD", start=0)
Side = IntEnum("Side", "A B", start=0)
Sides = IntEnum("Sides", "A B RANDOM CHOOSE", start=0)
