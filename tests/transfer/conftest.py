import pytest


@pytest.fixture
def a(machine):
    return machine("a")


@pytest.fixture
def b(machine):
    return machine("b")
