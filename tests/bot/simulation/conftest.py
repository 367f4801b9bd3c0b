import json

import pytest


@pytest.fixture
def simulate(rifq, fake_model):
    def run(*arguments):
        result = rifq("simulate", *arguments, "--json")
        assert not result.error
        return json.loads(result.out)

    return run


@pytest.fixture
def refusal(rifq, fake_model):
    """Return the one line with which `simulate` refuses, having printed nothing else."""

    def run(*arguments):
        result = rifq("simulate", *arguments, "--json")
        assert result.out == ""
        assert "\n" not in result.error
        return result.error

    return run
