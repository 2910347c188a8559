use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Tries the same cases on every run. Each takes a broker, so a failure is shrunk only a little.
pub fn seeded(cases: u32, max_shrink_iters: u32) -> TestRunner {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    TestRunner::new(Config {
        cases,
        max_shrink_iters,
        rng_seed,
        failure_persistence,
        ..Config::default()
    })
}
