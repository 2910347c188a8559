"""Pacts from other projects come back as they were published."""

import json
import os
from decimal import Decimal
from pathlib import Path
from typing import Any

import pytest
from harness import HERE, Broker, path

CORPUS = Path(os.environ.get("PACT_CORPUS", HERE.parents[2] / "shared/data/pacts"))


def content(document: bytes) -> dict[str, Any]:
    """Without what a broker adds."""
    pact: dict[str, Any] = json.loads(document, parse_float=Decimal)
    for key in ["_links", "createdAt"]:
        pact.pop(key, None)
    for interaction in (pact.get("interactions") or []) + (pact.get("messages") or []):
        interaction.pop("_id", None)
    return pact


@pytest.mark.skipif(not CORPUS.is_dir(), reason=f"there is no {CORPUS}")
@pytest.mark.parametrize("file", sorted(CORPUS.glob("*.json")), ids=lambda file: file.stem)
def test_a_pact_is_read_back_intact(file: Path, broker: Broker) -> None:
    sent = content(file.read_bytes())
    consumer, provider = sent["consumer"]["name"], sent["provider"]["name"]
    # Projects spell their example names in look-alike ways, so each is created on purpose.
    for name in [consumer, provider]:
        broker.send("POST", "/pacticipants", {"name": name})
    target = path("pacts", "provider", provider, "consumer", consumer, "version", file.stem)
    status, answer = broker.call("PUT", target, file.read_bytes())
    assert status == 201, answer
    assert content(broker.call("GET", target)[1]) == sent
    # Equal content is stored once, and the next file may hold it with other metadata.
    broker.call("DELETE", path("integrations", "provider", provider, "consumer", consumer))
