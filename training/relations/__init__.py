"""How the senses of a noun are tied: the labels, and the bundled table that is made of them."""
