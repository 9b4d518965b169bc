//! Generated worlds, written out and read back.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anydown::collision::{Collision, Ray};
use anydown::formats::Problem;
use anydown::glam::Vec3;
use anydown::scene::Spawn;
use anydown::worldgen::Export;
use anydown::{Gravity, Level, Query, Scene, formats};
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

#[test]
fn a_written_sphere_has_the_same_gravity_ground_and_markers() {
    let folder = tempfile::tempdir().unwrap();
    let origin = Vec3::new(900.0, -40.0, 7.0);
    let sphere = crate::chain(9, 1, 250.0).sphere(0).unwrap();
    let mut export = Export::create(folder.path()).unwrap();
    export.add("one", origin, &sphere.scene).unwrap();
    let loaded = formats::load(export.finish().unwrap()).unwrap();
    assert!(loaded.warnings.is_empty());
    let made = Level::new(sphere.scene).unwrap();
    let read = Level::new(loaded.scene).unwrap();

    let about = |level: &Level| {
        Vec::from_iter(level.scene.solids.iter().map(|solid| {
            (
                solid.name.clone(),
                solid.look,
                solid.collides,
                solid.visible,
            )
        }))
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
            own.tag == written.tag
                && (own.position(0.0) + origin).abs_diff_eq(written.position(0.0), 1e-3)
        );
        let way = Vec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0)));
        let point = own.position(0.0) * 0.997 + way * 0.5;
        let time = random.random_range(0.0..60.0);
        assert!(
            made.field
                .gravity(point, time)
                .abs_diff_eq(read.field.gravity(point + origin, time), 0.01)
        );
        assert_eq!(
            made.field.refuses_powers(Query::new(point, time)),
            read.field.refuses_powers(Query::new(point + origin, time))
        );
        let reach = |level: &Level, from: Vec3| {
            level
                .world
                .cast(&Ray::new(from, way, 600.0), time)
                .map_or(0.0, |hit| hit.distance)
        };
        assert!((reach(&made, point) - reach(&read, point + origin)).abs() < 0.05);
    }
}

/// Exports an empty scene under each of the `names`.
fn export(mut export: Export, names: &[&str]) -> Result<PathBuf, Problem> {
    for name in names {
        export.add(name, Vec3::ZERO, &Scene::default())?;
    }
    export.finish()
}

/// The name and content of every file in `folder`.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    entries
        .map(|entry| {
            (
                entry.file_name().into_string().unwrap(),
                fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}

/// A folder with a generated world of the meshes `a`, `b` and `c`.
fn generated() -> TempDir {
    let folder = TempDir::new().unwrap();
    export(Export::create(&folder).unwrap(), &["a", "b", "c"]).unwrap();
    folder
}

#[test]
fn only_unchanged_generated_files_are_replaced_without_force() {
    for (file, cause) in [
        ("scene.toml", "has changed"),
        ("b.glb", "has changed"),
        ("d.glb", "no record"),
    ] {
        let folder = generated();
        let path = folder.path().join(file);
        let mut edited = fs::read(&path).unwrap_or(vec![0]);
        *edited.last_mut().unwrap() ^= 1;
        fs::write(&path, &edited).unwrap();
        let before = contents(folder.path());

        let problem = Export::create(&folder)
            .and_then(|new| export(new, &["a", "b", "d"]))
            .unwrap_err();
        assert!(
            problem.file() == path && problem.cause().contains(cause),
            "{problem}"
        );
        assert!(contents(folder.path()) == before);

        export(Export::force(&folder).unwrap(), &["a", "b", "d"]).unwrap();
        assert_ne!(fs::read(&path).unwrap(), edited);
        export(Export::create(&folder).unwrap(), &["a", "b", "d"]).unwrap();
    }
}

#[test]
fn a_world_with_no_manifest_may_have_been_edited_and_is_kept() {
    let folder = TempDir::new().unwrap();
    let scene = "# Made by anydown's generator. It replaces this file only while this line is first.\nformat = 1\n";
    fs::write(folder.path().join("scene.toml"), scene).unwrap();
    assert!(
        Export::create(&folder)
            .unwrap_err()
            .cause()
            .contains("no record")
    );
}

#[test]
fn an_unfinished_export_changes_nothing() {
    let folder = generated();
    let before = contents(folder.path());
    let mut unfinished = Export::create(&folder).unwrap();
    unfinished.add("d", Vec3::X, &Scene::default()).unwrap();
    assert!(contents(folder.path()) == before);
    drop(unfinished);
    assert!(contents(folder.path()) == before);
}

#[test]
fn a_file_that_is_edited_during_an_export_is_kept() {
    let folder = generated();
    let mut late = Export::create(&folder).unwrap();
    late.add("a", Vec3::X, &Scene::default()).unwrap();
    fs::write(folder.path().join("a.glb"), "mine").unwrap();
    let before = contents(folder.path());
    assert!(late.finish().unwrap_err().cause().contains("has changed"));
    assert!(contents(folder.path()) == before);
}

#[test]
fn the_old_worlds_meshes_are_removed_unless_they_were_edited() {
    for begin in [
        |path: &Path| Export::create(path),
        |path: &Path| Export::force(path),
    ] {
        let folder = generated();
        fs::copy(folder.path().join("b.glb"), folder.path().join("copy.glb")).unwrap();
        fs::write(folder.path().join("c.glb"), "mine").unwrap();
        export(begin(folder.path()).unwrap(), &["a"]).unwrap();
        let names = Vec::from_iter(contents(folder.path()).into_keys());
        assert_eq!(
            names,
            [
                ".generated.json",
                "a.glb",
                "c.glb",
                "copy.glb",
                "scene.toml"
            ]
        );
    }
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let outer = generated();
    let before = contents(outer.path());
    let inner = outer.path().join("inner");
    assert!(export(Export::force(&inner).unwrap(), &["../a"]).is_err());

    let manifest = String::from_utf8(before[".generated.json"].clone()).unwrap();
    fs::create_dir(&inner).unwrap();
    fs::write(
        inner.join(".generated.json"),
        manifest.replace("a.glb", "../a.glb"),
    )
    .unwrap();
    assert!(
        Export::create(&inner)
            .unwrap_err()
            .cause()
            .contains("../a.glb")
    );
    export(Export::force(&inner).unwrap(), &[]).unwrap();
    fs::remove_dir_all(inner).unwrap();
    assert!(contents(outer.path()) == before);
}

#[test]
fn control_characters_in_a_marker_are_read_back() {
    let folder = TempDir::new().unwrap();
    let mut scene = crate::chain(9, 1, 200.0).sphere(0).unwrap().scene;
    let text = "a\u{1b}[2J\u{7f}\u{9b}\n\"\\";
    scene.markers[0].text = text.to_owned();
    let mut export = Export::create(&folder).unwrap();
    export.add("one", Vec3::ZERO, &scene).unwrap();
    assert_eq!(
        formats::load(export.finish().unwrap())
            .unwrap()
            .scene
            .markers[0]
            .text,
        text
    );
}

#[test]
fn a_world_that_could_not_be_opened_is_not_written() {
    let folder = TempDir::new().unwrap();
    let mut crowded = Scene::default();
    crowded.spawns = vec![Spawn::new(Vec3::ZERO, Vec3::X); 50_001];
    let mut export = Export::create(&folder).unwrap();
    export.add("a", Vec3::ZERO, &crowded).unwrap();
    assert!(
        export
            .add("b", Vec3::ZERO, &crowded)
            .unwrap_err()
            .cause()
            .contains("too large to open")
    );
    assert!(
        !fs::read_to_string(export.finish().unwrap())
            .unwrap()
            .contains("b.glb")
    );
}
