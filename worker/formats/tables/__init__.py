"""Tables, and the glossaries and memories that are kept in them."""
