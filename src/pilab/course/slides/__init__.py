"""What each lesson's slides show. The stock decks themselves are in ../decks/."""
