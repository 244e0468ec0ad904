"""The figures that Romeo, Martínez Alonso and Bel (2013) print."""

# Table 1: averaged observed agreement and Krippendorff's α.
AGREEMENT = {
    "animeat": (0.86, 0.69),
    "artinfo": (0.48, 0.12),
    "contcont": (0.65, 0.31),
    "locorg": (0.72, 0.46),
    "procres": (0.50, 0.10),
}

# Table 2, for k-means: homogeneity, completeness, V-measure, and whether it beat their baseline.
SCORES = {
    (2, "animeat"): (0.0031, 0.0030, 0.0030, False),
    (2, "artinfo"): (0.0097, 0.0128, 0.0110, True),
    (2, "contcont"): (0.0067, 0.0075, 0.0071, True),
    (2, "locorg"): (0.0013, 0.0016, 0.0015, True),
    (2, "procres"): (0.0005, 0.0007, 0.0006, False),
    (3, "animeat"): (0.0055, 0.0033, 0.0041, False),
    (3, "artinfo"): (0.0214, 0.0191, 0.0201, True),
    (3, "contcont"): (0.0291, 0.0197, 0.0235, True),
    (3, "locorg"): (0.1070, 0.0788, 0.0908, True),
    (3, "procres"): (0.0051, 0.0044, 0.0047, True),
    (6, "animeat"): (0.0379, 0.0139, 0.0204, True),
    (6, "artinfo"): (0.0253, 0.0140, 0.0180, True),
    (6, "contcont"): (0.1008, 0.0442, 0.0615, True),
    (6, "locorg"): (0.1096, 0.0540, 0.0724, True),
    (6, "procres"): (0.0166, 0.0085, 0.0112, True),
}

# Table 3: literal, metonymic and underspecified mentions in each cluster at k = 3.
CONFUSION = {
    "animeat": ((110, 51, 3), (127, 43, 1), (121, 41, 3)),
    "locorg": ((62, 69, 8), (151, 17, 5), (94, 85, 9)),
}

# Table 4: the most frequent words in each cluster at k = 3.
FREQUENT_WORDS = {
    "animeat": (
        "and animeatdot of a for with the fish in to",
        "the of and in a to is that animeatdot with",
        "a of to in that or is with for from",
    ),
    "locorg": (
        "the of and to a in that time it for",
        "in the and to a of that is it for",
        "to and from a locorgdot the that with for is",
    ),
}
