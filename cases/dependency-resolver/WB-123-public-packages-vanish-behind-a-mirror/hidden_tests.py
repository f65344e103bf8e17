import random

import pytest

from hamper import Chain, Mirror, Release, SourceError, UnknownPackage, resolve

DOWN = "down"


class Listed:
    """A source of the user's own. `packages` maps a name to its versions, or to DOWN."""

    def __init__(self, packages):
        self.packages = packages
        self.asked = []

    def releases(self, name):
        self.asked.append(name)
        if name not in self.packages:
            raise UnknownPackage(name)
        if self.packages[name] == DOWN:
            raise SourceError("the source is down")
        return [Release.of(name, version) for version in self.packages[name]]


class Generated(Listed):
    def releases(self, name):
        yield from super().releases(name)


class Paged(Listed):
    """Its result is an iterable, not an iterator, and does the work when it is read."""

    def releases(self, name):
        read = super().releases

        class Pages:
            def __iter__(self):
                return iter(read(name))

        return Pages()


def answer(source, name):
    try:
        return sorted(str(release.version) for release in source.releases(name))
    except UnknownPackage:
        return "unknown"
    except SourceError:
        return DOWN


def chosen(requirements, source):
    return [str(entry) for entry in resolve(requirements, source).values()]


def test_a_private_package_can_need_one_on_the_public_mirror():
    private = Mirror({"billing": "release 1.0\nrequires http ^1.2"}.get)
    public = Mirror({"http": "release 1.4"}.get)
    assert chosen(["billing"], Chain(private, public)) == ["billing 1.0", "http 1.4"]


@pytest.mark.parametrize("kind", [Generated, Paged])
def test_a_chain_looks_past_a_source_of_the_users_own(kind):
    chain = Chain(kind({"billing": ["1.0"]}), Listed({"http": ["1.4"]}))
    assert chosen(["billing", "http"], chain) == ["billing 1.0", "http 1.4"]


def test_a_public_package_never_stands_in_for_a_private_one():
    public = Listed({"billing": ["99"], "ledger": ["99"]})
    chain = Chain(Mirror({"billing": "release 1.0", "ledger": ""}.get), public)
    assert answer(chain, "billing") == ["1.0"]
    assert answer(chain, "ledger") == []
    assert public.asked == []


def test_an_outage_of_the_private_mirror_is_reported():
    def fetch(name):
        raise TimeoutError("timed out")

    with pytest.raises(SourceError):
        resolve(["billing"], Chain(Mirror(fetch), Listed({"billing": ["99"]})))


def test_each_source_is_asked_once_for_a_package():
    private, public = Generated({"billing": ["1.0"]}), Generated({"http": ["1.4"]})
    resolve(["billing", "http"], Chain(private, public))
    assert (private.asked, public.asked) == (["billing", "http"], ["http"])


def test_any_chain_answers_as_the_first_source_that_knows_the_package():
    rng = random.Random(123)
    for _ in range(150):
        holdings = [
            rng.choice([None, None, None, DOWN, [], [f"{at}.1"], [f"{at}.1", f"{at}.2"]])
            for at in range(rng.randint(1, 4))
        ]
        kinds = [rng.choice([Listed, Generated, Paged]) for _ in holdings]
        sources = [
            kind({} if held is None else {"http": held})
            for kind, held in zip(kinds, holdings, strict=True)
        ]
        cut = rng.randint(0, len(sources))
        chain = Chain(Chain(*sources[:cut]), *sources[cut:]) if cut else Chain(*sources)
        expected = next((held for held in holdings if held is not None), "unknown")
        assert answer(chain, "http") == expected, ([kind.__name__ for kind in kinds], holdings)
