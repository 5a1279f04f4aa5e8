//! Seeded property tests of the model, played out in a yard with no engine.

mod bake_file;

mod honesty;
mod invariants;
mod recordings;
mod released;
mod safety;
mod saves;
mod short_cuts;
mod yard;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
