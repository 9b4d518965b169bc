//! A source whose strength is turned down gives way to the gravity that there would be without it.

use anydown::field::{Batch, Combine, Merge, Tier};
use anydown::glam::Vec3;
use anydown::{Area, Field, Query, Scene, Shape, Source};

use crate::model::any_scene;
use crate::support::{assert_near, in_cube, random};

const FLOOR_PULL: Vec3 = Vec3::new(0.0, -9.81, 0.0);

fn well(strength: f32) -> Source {
    Source::new("well", Shape::sphere(1.0))
        .at([0.0, 10.0, 0.0])
        .strength(strength)
}

/// Each way in which a well can keep out a pull of 9.81 m/s² along −Y.
fn fields(strength: f32) -> Vec<(&'static str, Field)> {
    let floor = || Scene::default().source(Source::new("floor", Shape::Plane));
    let overriding = Merge::Override {
        within: 180.0,
        feather: 0.0,
    };
    let deferring = Source::new("floor", Shape::Plane).tier(
        1,
        Merge::Defer {
            within: 180.0,
            feather: 0.0,
        },
    );
    let area = Area::new("room", Shape::sphere(50.0), ["well"]);
    let scenes = [
        ("nearest", floor().source(well(strength))),
        (
            "weighted",
            floor()
                .source(well(strength))
                .tier(Tier::new(0).combine(Combine::Weighted)),
        ),
        (
            "override",
            floor().source(well(strength).tier(1, overriding)),
        ),
        (
            "defer",
            Scene::default().source(well(strength)).source(deferring),
        ),
        (
            "area",
            floor().source(well(strength).area_only()).area(area),
        ),
        (
            "ambient",
            Scene::default().ambient(FLOOR_PULL).source(well(strength)),
        ),
    ];
    scenes
        .into_iter()
        .map(|(name, scene)| (name, scene.field().unwrap()))
        .collect()
}

#[test]
fn a_well_that_has_all_but_faded_leaves_the_floor_s_pull_beside_it_and_inside_it() {
    for (name, field) in fields(1e-6) {
        for point in [[3.0, 10.0, 0.0], [1.0, 10.0, 0.0], [0.5, 10.0, 0.0]] {
            println!("{name} at {point:?}");
            assert_near(field.gravity(point, 0.0), FLOOR_PULL, 1e-3);
            assert_near(
                Batch::at(0.0).gravity(&field, &[point])[0],
                FLOOR_PULL,
                1e-3,
            );
        }
    }
}

#[test]
fn gravity_never_jumps_as_a_well_is_turned_down() {
    let pulls = |step: u16| {
        let strength = f32::from(step) * 0.002;
        Vec::from_iter(
            fields(strength)
                .iter()
                .map(|(_, field)| field.gravity([3.0, 10.0, 0.0], 0.0)),
        )
    };
    for step in 0..100 {
        for (weaker, stronger) in pulls(step).into_iter().zip(pulls(step + 1)) {
            // A fiftieth of the fade, at twice the mean rate.
            assert_near(weaker, stronger, 9.81 / 25.0);
        }
    }
}

#[test]
fn low_gravity_still_keeps_other_gravity_out_and_a_lone_faint_source_keeps_its_pull() {
    for (name, field) in fields(0.2)
        .into_iter()
        .filter(|(name, _)| *name != "weighted")
    {
        println!("{name}");
        assert_near(field.gravity([3.0, 10.0, 0.0], 0.0), [-0.2, 0.0, 0.0], 1e-5);
    }
    let comet = Field::new([well(0.001)], [], []).unwrap();
    assert_near(
        comet.gravity([3.0, 10.0, 0.0], 0.0),
        [-0.001, 0.0, 0.0],
        1e-8,
    );
}

#[test]
fn in_any_scene_a_faded_source_is_as_good_as_gone_and_the_explanation_adds_up() {
    let mut random = random(14);
    for _ in 0..40 {
        let mut scene = any_scene(&mut random);
        let mut with_strength = |strength: f32| {
            scene.sources[0].strength = strength;
            scene.field().unwrap()
        };
        let gone = with_strength(0.0);
        let faded = with_strength(1e-12);
        let half_faded = with_strength(0.05);
        for _ in 0..50 {
            let point = in_cube(&mut random, 60.0);
            assert_near(faded.gravity(point, 1.0), gone.gravity(point, 1.0), 1e-2);
            let why = half_faded.explain(Query::new(point, 1.0));
            let parts: Vec3 = why
                .contributions
                .iter()
                .map(|part| part.pull * part.share)
                .sum();
            assert_near(parts + scene.ambient * why.ambient_share, why.gravity, 1e-2);
        }
    }
}
