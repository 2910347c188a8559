"""A provider's verification. Arguments: BROKER_URL PROVIDER PROVIDER_URL VERSION."""

import sys

from pact import Verifier

broker_url, provider, provider_url, version = sys.argv[1:]
(
    Verifier(provider, host="127.0.0.1")
    .add_transport(url=provider_url)
    .set_publish_options(version, branch="main")
    .broker_source(broker_url, selector=True)
    .provider_branch("main")
    .consumer_version(main_branch=True)
    .consumer_version(deployed_or_released=True)
    .include_pending()
    .include_wip_since("2020-01-01")
    .build()
    .verify()
)
