//! What a bundle lets leave the machine, and that it opens on another.

use std::path::{Path, PathBuf};

use anydown::formats::{Bundle, load};
use serde_json::json;
use tempfile::TempDir;

const FLOOR: &str = "# not-for-guests\nv -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3";
/// The same triangle as `FLOOR`.
const CORNERS: [f32; 9] = [-9.0, 0.0, -9.0, 0.0, 0.0, 9.0, 9.0, 0.0, -9.0];

/// A folder with `level` in it, beside `level-private`, whose name begins alike. Each has a floor.
struct Disk(TempDir);

impl Disk {
    fn new() -> Self {
        let disk = Self(
            tempfile::Builder::new()
                .prefix("home-of-ada")
                .tempdir()
                .unwrap(),
        );
        for folder in ["level", "level-private"] {
            disk.write(&format!("{folder}/floor.obj"), FLOOR);
            disk.write(
                &format!("{folder}/a floor.bin"),
                CORNERS.map(f32::to_le_bytes).concat(),
            );
        }
        disk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// With forward slashes, which need no escape in a scene.
    fn absolute(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().replace('\\', "/")
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    /// Writes a scene whose one mesh is named by the TOML string `literal`.
    fn scene(&self, literal: &str) -> PathBuf {
        let text =
            format!("[[source]]\nname = 'a'\nshape = {{ type = 'mesh', file = {literal} }} # mine");
        self.write("level/scene.toml", text)
    }
}

fn gltf(uri: &str) -> String {
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [-9, 0, -9], "max": [9, 0, 9],
        }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": uri.replace(' ', "%20") }],
    });
    gltf.to_string()
}

fn glb(json: &str) -> Vec<u8> {
    let chunk = format!("{json:width$}", width = json.len().next_multiple_of(4));
    let length = chunk.len() as u32;
    let words = [2, 20 + length, length].map(u32::to_le_bytes).concat();
    [b"glTF", &words[..], b"JSON", chunk.as_bytes()].concat()
}

fn bundle(scene: &Path) -> Bundle {
    Bundle::clone(&load(scene).unwrap().bundle)
}

fn sends(bundle: &Bundle, text: &str) -> bool {
    let holds = |bytes: &[u8]| {
        bytes
            .windows(text.len())
            .any(|window| window == text.as_bytes())
    };
    bundle
        .files()
        .any(|(name, bytes)| name.contains(text) || holds(bytes))
}

#[track_caller]
fn assert_has_the_floor(bundle: &Bundle) {
    let field = bundle.open().unwrap().scene.field().unwrap();
    assert!((field.gravity([0.0, 2.0, 0.0], 0.0).y + 9.81).abs() < 1e-3);
}

#[track_caller]
fn assert_travels_without_folder_names(bundle: &Bundle) {
    let received: Bundle = serde_json::from_str(&serde_json::to_string(bundle).unwrap()).unwrap();
    assert!(!sends(&received, "home-of-ada") && received.missing().is_empty());
    assert_has_the_floor(&received);
}

#[test]
fn a_file_outside_the_folder_is_used_here_and_sent_only_once_its_folder_is_allowed() {
    let disk = Disk::new();
    let mut names = vec![
        "../level-private/floor.obj".to_owned(),
        disk.absolute("level-private/floor.obj"),
    ];
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink("../level-private/floor.obj", disk.path("level/link.obj")).unwrap();
        symlink("../level-private", disk.path("level/linked")).unwrap();
        names.extend(
            [
                "link.obj",
                "linked/floor.obj",
                "linked/../level-private/floor.obj",
            ]
            .map(String::from),
        );
    }
    let real = disk.path("level-private/floor.obj").canonicalize().unwrap();
    for name in names {
        let loaded = load(disk.scene(&format!("'{name}'"))).unwrap();
        assert!(
            loaded
                .files
                .iter()
                .any(|file| file.canonicalize().unwrap() == real),
            "{name}"
        );
        // Opening it again, as an editor does after each change, must not let the file go.
        let mut bundle = Bundle::clone(&loaded.bundle.open().unwrap().bundle);
        assert_has_the_floor(&bundle);
        bundle.allow_folder(disk.path("level")).unwrap();
        assert_eq!(
            Vec::from_iter(bundle.outside().map(|(_, path)| path)),
            [&real],
            "{name}"
        );
        assert!(!sends(&bundle, "not-for-guests"), "{name}");
        let refusal = serde_json::to_string(&bundle).unwrap_err().to_string();
        assert!(
            refusal.contains(".obj") && refusal.contains("outside its folder"),
            "{refusal}"
        );

        bundle.allow_folder(disk.path("")).unwrap();
        assert_travels_without_folder_names(&bundle);
    }
    assert!(
        Bundle::default()
            .allow_folder(disk.path("nowhere"))
            .is_err()
    );
}

#[test]
fn every_way_to_name_a_file_inside_the_folder_works_on_another_machine() {
    let disk = Disk::new();
    let floor = disk.absolute("level/floor.obj");
    disk.write("level/models/near.gltf", gltf("../a floor.bin"));
    disk.write(
        "level/models/far.gltf",
        gltf(&disk.absolute("level/a floor.bin")),
    );
    let mut literals = vec![
        "'../level/floor.obj'".to_owned(),
        format!("'{floor}'"),
        format!("\"{}\"", floor.replace('/', "\\\\")),
        format!("'''{floor}'''"),
        format!("\"\"\"{floor}\"\"\""),
        format!(
            "'{}'",
            disk.absolute("level-private/../level/models/near.gltf")
        ),
        "'models/far.gltf'".to_owned(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("floor.obj", disk.path("level/link.obj")).unwrap();
        std::os::unix::fs::symlink("level", disk.path("alias")).unwrap();
        literals.extend([
            "'link.obj'".to_owned(),
            format!("'{}'", disk.absolute("alias/floor.obj")),
        ]);
    }
    // The second spelling of the scene's folder is no prefix of any absolute name.
    let scenes = ["level/scene.toml", "level-private/../level/scene.toml"];
    for literal in literals {
        disk.scene(&literal);
        for scene in scenes {
            assert_travels_without_folder_names(&bundle(&disk.path(scene)));
        }
    }
}

#[test]
fn the_buffers_of_gltf_and_glb_obey_the_same_rules() {
    let disk = Disk::new();
    let inside = gltf(&disk.absolute("level/a floor.bin"));
    assert_travels_without_folder_names(&bundle(&disk.write("level/in.gltf", &inside)));
    assert_travels_without_folder_names(&bundle(&disk.write("level/in.glb", glb(&inside))));
    let outside = bundle(&disk.write("level/out.gltf", gltf("../level-private/a floor.bin")));
    assert_eq!(
        Vec::from_iter(outside.files().map(|(name, _)| name)),
        ["out.gltf"]
    );
    assert_eq!(
        Vec::from_iter(outside.outside().map(|(name, _)| name)),
        ["../level-private/a floor.bin"]
    );
}

#[test]
fn a_bundle_that_was_stored_with_files_from_anywhere_still_opens() {
    for (written, stored) in [
        ("../meshes/floor.obj", "../meshes/floor.obj"),
        ("/m/floor.obj", "//m/floor.obj"),
    ] {
        let text =
            format!("[[source]]\nname = 'a'\nshape = {{ type = 'mesh', file = '{written}' }}");
        let old = json!({ "root": "a.toml", "files": { "a.toml": text.as_bytes(), stored: FLOOR.as_bytes() } });
        assert_has_the_floor(&serde_json::from_value(old).unwrap());
    }
}
