old, new = f"v {N}", f"v {N + 1}"
small_old, small_new = f"v{N}", f"v{N + 1}"
first = [["lib", "app"], small_old]


def chain():
    return {"lib": ["minify", ["a"]], "app": ["concat", ["lib"]]}


check(
    "built twice",
    solve({"a": old}, chain(), [["build", "app"], ["build", "app"]]),
    [first, [[], small_old]],
)
check(
    "edit between builds",
    solve({"a": old}, chain(), [["build", "app"], ["edit", "a", new], ["build", "app"]]),
    [first, [["lib", "app"], small_new]],
)
check(
    "saved with the same text",
    solve({"a": old}, chain(), [["build", "app"], ["edit", "a", old], ["build", "app"]]),
    [first, [[], small_old]],
)
check(
    "only spaces edited",
    solve({"a": old}, chain(), [["build", "app"], ["edit", "a", small_old], ["build", "app"]]),
    [first, [["lib"], small_old]],
)
check(
    "deleted library",
    solve({"a": old}, chain(), [["build", "app"], ["delete", "lib"], ["build", "app"]]),
    [first, first],
)
check(
    "library, then app",
    solve(
        {"a": old},
        chain(),
        [["build", "app"], ["edit", "a", new], ["build", "lib"], ["build", "app"]],
    ),
    [first, [["lib"], small_new], [["app"], small_new]],
)
check(
    "docs, then app",
    solve(
        {"a": old, "b": "hi"},
        {"app": ["concat", ["a"]], "doc": ["concat", ["b"]]},
        [["build", "app"], ["edit", "a", new], ["build", "doc"], ["build", "app"]],
    ),
    [[["app"], old], [["doc"], "hi"], [["app"], new]],
)
