//! A few fixed cases of each family of the obstacle course. The `course` example runs any number,
//! and traces one.

mod generator;

use self::generator::{FAMILIES, Family, WALKS};

const SEED: u64 = 1;

fn assert_passes(families: &[Family], count: usize) {
    let mut failures = Vec::new();
    for family in families {
        failures.extend((0..count).filter_map(|index| family.attempt(SEED, index, false).err()));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn passes_twelve_cases_of_each_family() {
    assert_passes(FAMILIES, 12);
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn walks_at_random_on_third_party_levels() {
    assert_passes(WALKS, 2);
}
