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

fn assert_case_passes(name: &str, seed: u64, index: usize) {
    let mut families = FAMILIES.iter().chain(WALKS);
    let family = families.find(|family| family.name == name).unwrap();
    assert_eq!(family.attempt(seed, index, false), Ok(()));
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

/// Each of these cases once jittered or crept while it pushed into a wall.
#[test]
fn keeps_still_against_a_wall() {
    for (name, seed, index) in [
        ("high_step", 9137, 25),
        ("small_door", 31337, 205),
        ("wedge", 5521, 31),
        ("wedge", 9137, 12),
        ("wedge", 9137, 73),
        ("wedge", 31337, 75),
        ("wedge", 31337, 97),
        ("wedge", 31337, 217),
    ] {
        assert_case_passes(name, seed, index);
    }
}

#[test]
fn a_hull_that_hits_with_its_head_is_hurt() {
    assert_case_passes("impact", 31337, 4);
    assert_case_passes("impact", 31337, 106);
}

#[test]
fn comes_upright_in_a_narrow_corridor() {
    assert_case_passes("flip", 31337, 25);
    for case in [34, 188, 196] {
        assert_case_passes("flip", 60221, case);
    }
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn keeps_still_on_third_party_levels() {
    assert_case_passes("undulating", 42, 5);
    assert_case_passes("undulating", 42, 17);
    assert_case_passes("dungeon", 1, 3);
    assert_case_passes("dungeon", 41, 4);
}
