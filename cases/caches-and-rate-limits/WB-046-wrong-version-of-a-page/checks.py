A, B, C = (f"v{N}", f"v{N + 1}", f"v{N + 2}")

check("two addresses", solve([["/", {}, [], A], ["/faq", {}, [], B], ["/", {}, [], C]]), [A, B, A])
check(
    "one page for all", solve([["/", {"lang": "fr"}, [], A], ["/", {"lang": "en"}, [], B]]), [A, A]
)
check(
    "two languages",
    solve(
        [
            ["/", {"lang": "fr"}, ["lang"], A],
            ["/", {"lang": "en"}, ["lang"], B],
            ["/", {"lang": "fr"}, ["lang"], C],
        ]
    ),
    [A, B, A],
)
check(
    "browser then crawler",
    solve([["/", {"lang": "fr"}, ["lang"], A], ["/", {}, ["lang"], B]]),
    [A, B],
)
check(
    "crawler then browser",
    solve([["/", {}, ["lang"], A], ["/", {"lang": "fr"}, ["lang"], B]]),
    [A, B],
)
check("crawler twice", solve([["/", {}, ["lang"], A], ["/", {}, ["lang"], B]]), [A, A])
check(
    "three visitors",
    solve(
        [
            ["/", {"lang": "en"}, ["lang"], A],
            ["/", {}, ["lang"], B],
            ["/", {"lang": "en"}, ["lang"], C],
        ]
    ),
    [A, B, A],
)
check("star", solve([["/", {"lang": "fr"}, ["*"], A], ["/", {"lang": "fr"}, ["*"], B]]), [A, B])
check(
    "origin changes its rule",
    solve(
        [
            ["/", {"lang": "fr"}, ["lang"], A],
            ["/", {"lang": "en"}, [], B],
            ["/", {"lang": "fr"}, [], C],
        ]
    ),
    [A, B, B],
)
