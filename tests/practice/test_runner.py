import threading

import pytest

from workbench.practice.runner import Runner


@pytest.fixture
def runner():
    yield (runner := Runner())
    runner.close()


def test_an_errand_that_a_save_interrupts_starts_again_after_it(runner):
    order, begun, saved = [], threading.Event(), threading.Event()

    def errand():
        order.append("errand")
        begun.set()
        saved.wait()
        runner.sandbox.raise_if_interrupted()
        return "finished"

    future = runner.later(errand)
    begun.wait()
    runner.now(lambda: order.append("save"))
    saved.set()
    assert future.result(60) == "finished"
    assert order == ["errand", "save", "errand"]
