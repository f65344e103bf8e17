tab = f"tab{N}"

check(
    "two plugins",
    solve(
        {tab: ["save", False, []], "log": ["save", False, []]},
        [["on", tab], ["on", "log"], ["emit", "save"]],
    ),
    [tab, "log"],
)
check(
    "subscribed twice",
    solve({tab: ["save", False, []]}, [["on", tab], ["on", tab], ["emit", "save"]]),
    [tab],
)
check(
    "switched off between events",
    solve(
        {tab: ["save", False, []], "log": ["save", False, []]},
        [["on", tab], ["on", "log"], ["emit", "save"], ["off", tab], ["emit", "save"]],
    ),
    [tab, "log", "log"],
)
check(
    "one-time plugin last",
    solve(
        {tab: ["save", False, []], "log": ["save", True, []]},
        [["on", tab], ["on", "log"], ["emit", "save"], ["emit", "save"]],
    ),
    [tab, "log", tab],
)
check(
    "one-time plugin first",
    solve(
        {tab: ["save", True, []], "log": ["save", False, []]},
        [["on", tab], ["on", "log"], ["emit", "save"], ["emit", "save"]],
    ),
    [tab, "log", "log"],
)
check(
    "plugin starts another",
    solve(
        {tab: ["save", False, [["on", "log"]]], "log": ["save", False, []]},
        [["on", tab], ["emit", "save"], ["emit", "save"]],
    ),
    [tab, tab, "log"],
)
check(
    "plugin stops another",
    solve(
        {tab: ["save", False, [["off", "log"]]], "log": ["save", False, []]},
        [["on", tab], ["on", "log"], ["emit", "save"]],
    ),
    [tab],
)
check(
    "plugin sends an event",
    solve(
        {
            tab: ["save", False, [["emit", "sync"]]],
            "log": ["save", False, []],
            "git": ["sync", False, []],
        },
        [["on", tab], ["on", "log"], ["on", "git"], ["emit", "save"]],
    ),
    [tab, "log", "git"],
)
