import pytest
from mock_model import MockModel
from real_hosts import Host


@pytest.fixture
def model():
    with MockModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def host(request, world, model):
    return Host(request.param, world, model)
