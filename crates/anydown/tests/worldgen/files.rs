//! Generated worlds, written out and read back.

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::worldgen::Export;
use anydown::{Gravity, Level, Query, formats};
use rand::{RngExt, SeedableRng};

#[test]
fn a_written_sphere_has_the_same_gravity_ground_and_markers() {
    let (folder, origin) = (tempfile::tempdir().unwrap(), Vec3::new(900.0, -40.0, 7.0));
    let sphere = crate::chain(9, 1, 250.0).sphere(0).unwrap();
    let mut export = Export::create(folder.path()).unwrap();
    export.add("one", origin, &sphere.scene).unwrap();
    let loaded = formats::load(export.finish().unwrap()).unwrap();
    assert!(loaded.warnings.is_empty());
    let (made, read) = (Level::new(sphere.scene).unwrap(), Level::new(loaded.scene).unwrap());

    let about = |level: &Level| {
        Vec::from_iter(
            level
                .scene
                .solids
                .iter()
                .map(|solid| (solid.name.clone(), solid.look, solid.collides, solid.visible)),
        )
    };
    assert_eq!(about(&made), about(&read));
    let glows = |level: &Level| {
        Vec::from_iter(
            level.scene.solids[..9]
                .iter()
                .flat_map(|solid| solid.surface())
                .map(|part| ((part.glow * 10.0).round(), part.colors.len())),
        )
    };
    assert_eq!(glows(&made), glows(&read));
    assert_eq!(made.scene.markers.len(), read.scene.markers.len());
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    for (own, written) in made.scene.markers.iter().zip(&read.scene.markers) {
        assert!(
            own.tag == written.tag && (own.position(0.0) + origin).abs_diff_eq(written.position(0.0), 1e-3)
        );
        let way = Vec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0)));
        let (point, time) = (own.position(0.0) * 0.997 + way * 0.5, random.random_range(0.0..60.0));
        assert!(made.field.gravity(point, time).abs_diff_eq(read.field.gravity(point + origin, time), 0.01));
        assert_eq!(
            made.field.refuses_powers(Query::new(point, time)),
            read.field.refuses_powers(Query::new(point + origin, time))
        );
        let reach = |level: &Level, from: Vec3| {
            level.world.cast(&Ray::new(from, way, 600.0), time).map_or(0.0, |hit| hit.distance)
        };
        assert!((reach(&made, point) - reach(&read, point + origin)).abs() < 0.05);
    }
}

#[test]
fn a_scene_of_the_users_own_is_not_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let generated = Export::create(folder.path()).unwrap().finish().unwrap();
    Export::create(folder.path()).unwrap();
    std::fs::write(&generated, "ambient = [0, -1, 0]").unwrap();
    assert!(Export::create(folder.path()).unwrap_err().cause().contains("would be lost"));
}
