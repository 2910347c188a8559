// A provider's verification. Arguments: BROKER_URL PROVIDER PROVIDER_URL VERSION.
import { Verifier } from "@pact-foundation/pact";

const [pactBrokerUrl, provider, providerBaseUrl, providerVersion] = process.argv.slice(2);

await new Verifier({
  pactBrokerUrl,
  provider,
  providerBaseUrl,
  providerVersion,
  providerVersionBranch: "main",
  consumerVersionSelectors: [{ mainBranch: true }, { deployedOrReleased: true }],
  enablePending: true,
  includeWipPactsSince: "2020-01-01",
  publishVerificationResult: true,
  logLevel: "error",
}).verifyProvider();
