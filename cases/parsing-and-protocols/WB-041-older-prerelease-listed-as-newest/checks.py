v = f"{N}.0.0"

check("releases", solve([f"{N}.10.0", f"{N}.9.0"]), [f"{N}.9.0", f"{N}.10.0"])
check("release and candidate", solve([v, f"{v}-rc.1"]), [f"{v}-rc.1", v])
check("stages", solve([f"{v}-beta", f"{v}-alpha.2"]), [f"{v}-alpha.2", f"{v}-beta"])
check("many candidates", solve([f"{v}-rc.10", f"{v}-rc.9"]), [f"{v}-rc.9", f"{v}-rc.10"])
check("nightly builds", solve([f"{v}-98", f"{v}-10{N}"]), [f"{v}-98", f"{v}-10{N}"])
check("number and word", solve([f"{v}-dev", f"{v}-7"]), [f"{v}-7", f"{v}-dev"])
check("extra identifier", solve([f"{v}-rc.1", f"{v}-rc"]), [f"{v}-rc", f"{v}-rc.1"])
check("build data", solve([f"{v}+b", f"{v}+a-1", v]), [f"{v}+b", f"{v}+a-1", v])
