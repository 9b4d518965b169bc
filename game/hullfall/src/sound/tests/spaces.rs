//! Rooms and open air, from the level's geometry to the sound.

use anydown::glam::{Quat, Vec3};
use anydown::{Level, Pose, Scene, Shape, Solid};

use super::{RATE, Rig, band_level, left, level, reverberation_time};
use crate::sound::director::acoustics::{Probe, occlusion};
use crate::sound::effects::Sound;
use crate::sound::engine::{Acoustics, Cue, Emitter};

fn block(size: [f32; 3], center: Vec3) -> Solid {
    Solid::new(Shape::cuboid(size)).placed(Pose::at(center))
}

/// Returns the six walls of a room round the origin, each just outside it. The last is the roof.
fn walls(size: Vec3, rotation: Quat) -> Vec<Solid> {
    let wall = |normal: Vec3| {
        let extent = (size + 2.0) * (1.0 - normal.abs()) + normal.abs();
        Solid::new(Shape::cuboid(extent)).placed(Pose::new(
            rotation * (normal * (size + 1.0) * 0.5),
            rotation,
        ))
    };
    [
        Vec3::X,
        Vec3::NEG_X,
        Vec3::Z,
        Vec3::NEG_Z,
        Vec3::NEG_Y,
        Vec3::Y,
    ]
    .map(wall)
    .into()
}

fn level_of(solids: Vec<Solid>) -> Level {
    let mut scene = Scene::default();
    scene.solids = solids;
    Level::new(scene).unwrap()
}

fn measure(solids: Vec<Solid>) -> Acoustics {
    let mut probe = Probe::default();
    probe.advance(&level_of(solids).world, Vec3::new(0.3, -0.2, 0.4), 0.0, 0.0);
    probe.acoustics()
}

fn room(size: [f32; 3]) -> Acoustics {
    measure(walls(size.into(), Quat::IDENTITY))
}

fn open_ground() -> Acoustics {
    measure(vec![block([500.0, 1.0, 500.0], Vec3::NEG_Y * 2.0)])
}

#[test]
fn the_free_path_in_a_closed_room_is_four_times_its_volume_over_its_area_whichever_way_is_up() {
    for size in [
        Vec3::splat(4.0),
        Vec3::new(12.0, 5.0, 9.0),
        Vec3::new(3.0, 3.0, 30.0),
        Vec3::new(45.0, 30.0, 40.0),
    ] {
        let area = 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x);
        let expected = 4.0 * size.element_product() / area;
        for rotation in [
            Quat::IDENTITY,
            Quat::from_scaled_axis(Vec3::new(0.7, -1.1, 0.4)),
        ] {
            let acoustics = measure(walls(size, rotation));
            assert_eq!(acoustics.enclosure, 1.0);
            assert!(
                (acoustics.free_path / expected - 1.0).abs() < 0.15,
                "{size}: {acoustics:?}"
            );
        }
    }
}

#[test]
fn open_ground_encloses_nothing_and_a_room_that_has_lost_its_roof_rings_less() {
    assert_eq!(open_ground().enclosure, 0.0);
    assert_eq!(measure(Vec::new()).enclosure, 0.0);
    let mut solids = walls(Vec3::splat(10.0), Quat::IDENTITY);
    let whole = measure(solids.clone());
    solids.pop();
    let roofless = measure(solids);
    // Each face of a cube sees a fifth of each other face, and a sixth of the first legs leave by the roof.
    let bounces = 5.0 / 6.0 * (1.0 + 0.8 + 0.64);
    let expected = 0.8 * bounces / (bounces + 1.0 / 6.0);
    assert!((roofless.enclosure - expected).abs() < 0.07, "{roofless:?}");
    assert!(roofless.decay().low < whole.decay().low * 0.6);
}

#[test]
fn the_probe_follows_a_listener_out_of_a_room_within_half_a_second_at_any_frame_rate() {
    let level = level_of(walls(Vec3::splat(6.0), Quat::IDENTITY));
    for frame_rate in [4, 60, 500] {
        let mut probe = Probe::default();
        probe.advance(&level.world, Vec3::ZERO, 0.0, 0.0);
        assert_eq!(probe.acoustics().enclosure, 1.0);
        for _ in 0..frame_rate / 2 {
            probe.advance(&level.world, Vec3::X * 10.0, 0.0, 1.0 / frame_rate as f32);
        }
        assert_eq!(probe.acoustics().enclosure, 0.0);
    }
}

#[test]
fn a_shot_rings_for_sabines_time_in_a_room_longer_and_duller_in_a_hall_and_not_at_all_outside() {
    let mut rig = Rig::new(RATE);
    let mut shot = |acoustics| {
        rig.conditions.acoustics = acoustics;
        rig.run(1.5);
        rig.play(Cue::centered(Sound::Carbine));
        left(&rig.run(4.0))
    };
    let outside = shot(open_ground());
    let in_room = shot(room([12.0, 5.0, 9.0]));
    let in_hall = shot(room([40.0, 25.0, 40.0]));
    let after = |seconds: f32| (seconds * RATE as f32) as usize;
    assert!(level(&outside[after(0.25)..]) < -100.0);

    // Sabine's formula is 0.161 V / (S α). For walls that absorb 22%, Eyring's gives 11% less.
    let sabine = 0.161 * 540.0 / (426.0 * 0.22);
    let room_time = reverberation_time(&in_room[after(0.15)..], RATE);
    assert!((room_time / sabine - 0.89).abs() < 0.15, "{room_time} s");
    assert!(reverberation_time(&in_hall[after(0.15)..], RATE) > 3.0 * room_time);
    let brightness =
        |samples: &[f32]| band_level(samples, 4000, 8000) - band_level(samples, 200, 1000);
    assert!(
        brightness(&in_hall[after(1.2)..after(1.7)])
            < brightness(&in_hall[after(0.2)..after(0.7)]) - 10.0
    );
}

#[test]
fn a_wall_occludes_a_pillar_half_does_and_the_floor_under_a_source_does_not() {
    let floor = block([100.0, 1.0, 100.0], Vec3::NEG_Y * 2.1);
    let source = Vec3::new(0.0, -1.6, -12.0);
    let behind = |obstacles: &[Solid]| {
        let level = level_of([std::slice::from_ref(&floor), obstacles].concat());
        occlusion(&level.world, Vec3::ZERO, source, 0.0)
    };
    assert_eq!(behind(&[]), 0.0);
    assert!((0.1..0.6).contains(&behind(&[block([1.0, 20.0, 1.0], Vec3::NEG_Z * 5.0)])));
    assert_eq!(behind(&[block([30.0, 20.0, 0.3], Vec3::NEG_Z * 5.0)]), 1.0);
}

#[test]
fn a_shot_behind_a_wall_loses_its_highs_and_can_still_be_heard() {
    let mut rig = Rig::new(RATE);
    let [plain, walled] = [0.0, 1.0].map(|occlusion| {
        let emitter = Some(Emitter {
            position: Vec3::NEG_Z * 8.0,
            range: 18.0,
            occlusion,
        });
        rig.play(Cue {
            sound: Sound::Scattergun,
            emitter,
        });
        left(&rig.run(1.0))
    });
    let loss = |low, high| band_level(&plain, low, high) - band_level(&walled, low, high);
    assert!((5.0..13.0).contains(&loss(50, 300)), "{}", loss(50, 300));
    assert!(loss(3000, 8000) > 30.0);
}
