//! What the test programs share.
#![allow(
    dead_code,
    unreachable_pub,
    reason = "each test program uses a part of this"
)]

use std::path::PathBuf;

use anydown::formats::{Syntax, parse};
use anydown::glam::{Quat, Vec3, Vec4};
use anydown::shape::Mesh;
use anydown::{Placement, Pose, Scene};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

pub fn scene(text: &str) -> Scene {
    parse(text, Syntax::Toml)
        .unwrap_or_else(|problem| panic!("{problem}"))
        .scene
}

/// Returns the path of a file of other people's data. A test that calls this must be `#[ignore]`d.
pub fn outside_data(name: &str) -> PathBuf {
    let folder = std::env::var_os("ANYDOWN_TEST_DATA").expect("ANYDOWN_TEST_DATA is not set");
    PathBuf::from(folder).join(name)
}

pub fn random(seed: u64) -> Pcg64 {
    Pcg64::seed_from_u64(seed)
}

pub fn in_cube(random: &mut Pcg64, half: f32) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| random.random_range(-half..half)))
}

pub fn rotation(random: &mut Pcg64) -> Quat {
    Quat::from_vec4(
        Vec4::from_array(std::array::from_fn(|_| random.random_range(-1.0..1.0))).normalize(),
    )
}

/// No turn, and then three seeded random ones.
pub fn world_turns() -> impl Iterator<Item = Quat> {
    [Quat::IDENTITY]
        .into_iter()
        .chain((1..=3).map(|seed| rotation(&mut random(seed))))
}

/// The whole scene, turned about the origin and then moved.
pub fn moved(mut scene: Scene, by: Pose) -> Scene {
    let hang = |placement: &mut Placement, by: Pose| *placement = placement.within(&by.into());
    scene
        .sources
        .iter_mut()
        .for_each(|source| hang(&mut source.placement, by));
    scene
        .solids
        .iter_mut()
        .for_each(|solid| hang(&mut solid.placement, by));
    scene
        .areas
        .iter_mut()
        .for_each(|area| hang(&mut area.placement, by));
    for trigger in &mut scene.triggers {
        hang(&mut trigger.placement, by);
    }
    for water in &mut scene.waters {
        hang(&mut water.placement, by);
    }
    for zone in &mut scene.camera_zones {
        hang(&mut zone.placement, by);
    }
    for area in &mut scene.nav_areas {
        hang(&mut area.placement, by);
    }
    for link in &mut scene.nav_links {
        hang(&mut link.placement, by);
    }
    for rail in &mut scene.rails {
        hang(&mut rail.placement, by);
    }
    for pad in &mut scene.pads {
        hang(&mut pad.placement, by);
        hang(&mut pad.target, by);
    }
    for body in &mut scene.bodies {
        if let Some(parent) = &mut body.parent {
            hang(parent, by);
            continue;
        }
        body.pose = by.then(&body.pose);
        body.velocity = by.rotation * body.velocity;
        body.spin = by.rotation * body.spin;
    }
    scene.ambient = by.rotation * scene.ambient;
    scene
}

/// A sheet of `rows` by `columns` squares whose corner at (u, v), each from 0 to 1, is `place(u, v)`.
pub fn sheet(rows: u32, columns: u32, place: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let corners = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)));
    let vertices: Vec<Vec3> = corners
        .map(|(row, column)| place(row as f32 / rows as f32, column as f32 / columns as f32))
        .collect();
    let squares = (0..rows * columns).map(|i| i / columns * (columns + 1) + i % columns);
    let triangles = squares.flat_map(|a| {
        [
            [a, a + 1, a + columns + 1],
            [a + 1, a + columns + 2, a + columns + 1],
        ]
    });
    Mesh::new(vertices, triangles).unwrap()
}

/// A globe of `segments` by `segments` squares.
pub fn globe(radius: f32, segments: u32) -> Mesh {
    sheet(segments, segments, |u, v| {
        let from_pole = u * std::f32::consts::PI;
        let round = v.fract() * std::f32::consts::TAU;
        let ring = if u == 1.0 { 0.0 } else { from_pole.sin() };
        Vec3::new(ring * round.cos(), from_pole.cos(), ring * round.sin()) * radius
    })
}

/// Degrees between two directions, exact even when they are close.
pub fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>, within: f32) {
    let expected = expected.into();
    assert!(
        found.distance(expected) <= within,
        "found {found}, expected {expected} within {within}"
    );
}

#[track_caller]
pub fn assert_about(found: f32, expected: f32, within: f32) {
    assert!(
        (found - expected).abs() <= within,
        "found {found}, expected {expected} within {within}"
    );
}
