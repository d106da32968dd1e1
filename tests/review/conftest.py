import pytest


@pytest.fixture
def a_month_of_use(memory, agent):
    rules = ("Never push to main", "Write in English", "Ask before deleting")
    memory.capture_many({"text": text, "kind": "redline"} for text in rules)
    agent.capture("Name your sources", kind="redline")
    memory.capture_many({"text": f"Staging listens on port {port}"} for port in (6543, 7654))
    memory.capture("The release freeze is on", expires_at="2020-01-01")
    old_notes = ("The fax line is in the basement", "Invoices are numbered per tenant")
    memory.capture_many({"text": text, "created_at": "2020-01-01"} for text in old_notes)
    memory.replay("how are invoices numbered")
    memory.feedback("g2", "overruled", "wanted Chinese")
