use anydown::glam::Vec3;
use anydown::{Pose, Query};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::seq::SliceRandom;

use crate::model::{Model, any_scene};
use crate::support::{in_cube, moved, random, rotation};

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

fn close(a: Vec3, b: Vec3) -> bool {
    a.distance(b) <= 5e-3 + a.length() * 2e-3
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn turning_a_scene_turns_its_field(seed: u64, time in 0.0..100.0) {
        let mut random = random(seed);
        let scene = any_scene(&mut random);
        let turn = rotation(&mut random);
        let field = scene.field()?;
        let turned = moved(scene, Pose::new(Vec3::ZERO, turn)).field()?;
        for point in (0..40).map(|_| in_cube(&mut random, 70.0)) {
            // Across a crease the field jumps, and rounding decides the side: allow a tenth of a millimetre.
            let found = turn.conjugate() * turned.gravity(turn * point, time);
            let mut nearby = [0.0, 1e-4, -1e-4].into_iter().flat_map(|step| Vec3::AXES.map(|axis| point + axis * step));
            prop_assert!(nearby.any(|near| close(field.gravity(near, time), found)), "{point}: {found} {}", field.gravity(point, time));
        }
    }

    #[test]
    fn the_order_of_sources_and_areas_changes_no_bit(seed: u64, time in 0.0..100.0) {
        let mut random = random(seed);
        let mut scene = any_scene(&mut random);
        let field = scene.field()?;
        scene.sources.shuffle(&mut random);
        scene.areas.shuffle(&mut random);
        scene.tiers.shuffle(&mut random);
        let shuffled = scene.field()?;
        for point in (0..40).map(|_| in_cube(&mut random, 70.0)) {
            prop_assert_eq!(field.gravity(point, time), shuffled.gravity(point, time));
        }
    }

    #[test]
    fn the_index_changes_no_answer(seed: u64, time in 0.0..100.0) {
        let mut random = random(seed);
        let scene = any_scene(&mut random);
        let field = scene.field()?;
        let model = Model::new(&scene);
        for point in (0..40).map(|i| in_cube(&mut random, if i < 35 { 70.0 } else { 400.0 })) {
            let found = field.gravity(point, time);
            let expected = model.gravity(point, time);
            prop_assert!(close(found, expected), "at {point}: {found}, and without the index {expected}");
        }
    }

    #[test]
    fn moving_sources_keeps_the_index_right(seed: u64) {
        let mut random = random(seed);
        let mut scene = any_scene(&mut random);
        let mut field = scene.field()?;
        for source in &mut scene.sources {
            source.placement = Pose::new(in_cube(&mut random, 60.0), rotation(&mut random)).into();
            prop_assert!(field.place(field.find(&source.name).unwrap(), source.placement.clone())?);
        }
        let fresh = scene.field()?;
        for point in (0..40).map(|_| in_cube(&mut random, 70.0)) {
            prop_assert!(close(field.gravity(point, 0.0), fresh.gravity(point, 0.0)));
        }
    }

    #[test]
    fn no_finite_point_gives_nan(seed: u64, anywhere in prop::array::uniform3(any::<f32>()), time in -1e9..1e9) {
        let scene = any_scene(&mut random(seed));
        let field = scene.field()?;
        let frames = scene.sources.iter().map(|source| source.placement.at_time(time).pose);
        let special = frames.flat_map(|pose| [Vec3::ZERO, Vec3::X, Vec3::Y * 3.0, Vec3::splat(1e-30)].map(|local| pose.to_world(local)));
        for point in special.chain([anywhere.into(), Vec3::MAX, Vec3::MIN, Vec3::X * 1e19]) {
            let sample = field.sample(Query::new(point, time));
            prop_assert!(sample.gravity.is_finite() && sample.height.is_finite(), "{sample:?} at {point}");
        }
    }

    #[test]
    fn an_explanation_adds_up_to_the_answer(seed: u64) {
        let mut random = random(seed);
        let field = any_scene(&mut random).field()?;
        for query in (0..20).map(|_| Query::new(in_cube(&mut random, 70.0), 1.0)) {
            let found = field.explain(query);
            let sample = field.sample(query);
            let parts: Vec3 = found.contributions.iter().map(|part| part.pull * part.share).sum();
            prop_assert!(close(parts + field.ambient() * found.ambient_share, sample.gravity));
            prop_assert_eq!(found.contributions.is_empty(), sample.source.is_none());
        }
    }
}
