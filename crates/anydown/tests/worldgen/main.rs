//! Generated worlds.

mod files;
mod survey;
mod travel;

use std::collections::BTreeSet;

use anydown::glam::Vec3;
use anydown::worldgen::{Chain, Islands, Rules, digest};

fn chain(seed: u64, count: usize, radius: f32) -> Chain {
    Chain::new(seed, count, radius, Rules::default()).unwrap()
}

#[test]
fn a_sphere_of_each_theme_is_sound() {
    let chain = chain(1, 4, Chain::RADIUS);
    (0..4).for_each(|index| survey::sphere(&chain, index));
    assert_eq!(
        BTreeSet::from_iter((0..4).map(|index| chain.sphere(index).unwrap().theme)).len(),
        4
    );
}

#[test]
fn the_smallest_spheres_are_sound() {
    (0..4).for_each(|seed| survey::sphere(&chain(seed, 1, *Chain::RADIUS_RANGE.start()), 0));
}

#[test]
fn islands_are_sound() {
    (0..3).for_each(survey::islands);
}

#[test]
fn nothing_in_a_chain_touches_and_it_spreads_in_three_dimensions() {
    survey::layout(&chain(0, 1000, 500.0));
    for chain in (0..200).map(|seed| chain(seed, 25, 500.0)) {
        survey::layout(&chain);
        let steepest = (1..25).fold(Vec3::ZERO, |most, to| {
            most.max(chain.offset(to, to - 1).unwrap().normalize().abs())
        });
        assert!(steepest.min_element() > 0.6, "{steepest}");
    }
}

#[test]
fn a_sphere_depends_on_its_seed_and_its_index_alone() {
    let hash =
        |seed, count, index| digest(0, &chain(seed, count, 250.0).sphere(index).unwrap().scene);
    assert_eq!(hash(5, 4, 2), hash(5, 900, 2));
    assert_ne!(hash(5, 4, 2), hash(6, 4, 2));
    assert_ne!(hash(5, 4, 2), hash(5, 4, 1));
}

#[test]
fn gravity_is_toward_the_shell_and_fades_to_nothing_at_the_core() {
    let sphere = chain(2, 1, 500.0).sphere(0).unwrap();
    let field = sphere.scene.field().unwrap();
    let way = sphere.scene.spawns[0].position.normalize();
    let pulls = [498.0, 440.0, 410.0].map(|radius| field.gravity(way * radius, 0.0));
    assert!(
        pulls[0].abs_diff_eq(way * 12.0, 1e-3) && pulls[1].abs_diff_eq(pulls[0], 1e-3),
        "{pulls:?}"
    );
    assert!(
        pulls[2].abs_diff_eq(way * 12.0 * (410.0 - 80.0) / 350.0, 1e-3),
        "{pulls:?}"
    );
    assert_eq!(field.gravity(Vec3::ZERO, 0.0), Vec3::ZERO);
}

#[test]
fn sizes_outside_the_limits_are_refused_by_name() {
    let refused = |count, radius| {
        Chain::new(0, count, radius, Rules::default())
            .unwrap_err()
            .path()
    };
    assert_eq!(
        [refused(0, 500.0), refused(usize::MAX, 500.0)],
        ["count"; 2]
    );
    assert_eq!(
        [199.0, 1e9, f32::NAN].map(|radius| refused(25, radius)),
        ["radius"; 3]
    );
    assert_eq!(
        Islands::new(0, 101, 100.0, &Rules::default())
            .unwrap_err()
            .path(),
        "count"
    );
    assert_eq!(chain(0, 3, 500.0).sphere(3).unwrap_err().path(), "index");
}

const SHRINE: &str = r#"
density = 30
[[place]]
kind = "shrine"
least = 3
weight = 0
site = "aloft"
room = [8, 4, 8]
floors = [["H#"]]
sockets = [{ tag = "relic", within = "heart" }]
"#;

#[test]
fn a_user_adds_a_kind_and_changes_a_density() {
    let chain = Chain::new(3, 1, 300.0, Rules::parse(SHRINE).unwrap()).unwrap();
    survey::sphere(&chain, 0);
    let sphere = chain.sphere(0).unwrap();
    assert_eq!(
        sphere.places.len(),
        (4.0 * std::f32::consts::PI * 0.09 * 30.0).round() as usize
    );
    assert_eq!(
        sphere
            .places
            .iter()
            .filter(|place| place.kind == "shrine" && place.is_aloft)
            .count(),
        3
    );
    assert_eq!(
        sphere
            .scene
            .markers
            .iter()
            .filter(|marker| marker.tag == "relic")
            .count(),
        3
    );
}

#[test]
fn a_mistake_in_the_rules_is_shown_at_its_line() {
    for (from, to, line) in [
        ("H#", "H!", 9),
        ("[8, 4, 8]", "[8, 1, 8]", 8),
        ("site", "sight", 7),
        ("= 30", "= -1", 2),
        ("H#", "##", 10),
    ] {
        assert_eq!(
            Rules::parse(&SHRINE.replace(from, to)).unwrap_err().line(),
            Some(line),
            "{to}"
        );
    }
    let crowded = Rules::parse(
        &SHRINE
            .replace("least = 3", "least = 200")
            .replace("[8, 4, 8]", "[40, 40, 40]"),
    )
    .unwrap();
    assert!(
        Chain::new(0, 1, 200.0, crowded)
            .unwrap()
            .sphere(0)
            .unwrap_err()
            .cause()
            .contains("no room")
    );
}
