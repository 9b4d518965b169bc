//! Golden hashes of what `generate` and `sim` produce.
//!
//! They guard against an unintended change, and prove nothing else. When a change to the results is
//! meant, put the new values here and say why in the commit.

use std::fs;
use std::hash::Hasher;
use std::path::Path;
use std::process::Command;

use fnv::FnvHasher;
use tempfile::TempDir;

/// Runs, turns, jumps, dodges and uses every power. The last jump is followed by a long fall.
const INPUTS: &str = r#"
input = [
    { tick = 0, move = [0, 1] },
    { tick = 90, turn = 40, press = ["sprint"] },
    { tick = 150, press = ["jump"] },
    { tick = 165, move = [0.5, 1], turn = -25, release = ["jump"] },
    { tick = 300, aim = [1, 0.3, 0], press = ["directional"] },
    { tick = 350, press = ["reset_gravity"], release = ["directional"] },
    { tick = 500, aim = [0.2, -1, 0.4], press = ["tether"], release = ["reset_gravity"] },
    { tick = 560, press = ["plane"], release = ["tether"] },
    { tick = 640, press = ["flip"], release = ["plane", "sprint"] },
    { tick = 690, press = ["reset_gravity"], release = ["flip"] },
    { tick = 780, press = ["dodge"], release = ["reset_gravity"] },
    { tick = 900, turn = 10, press = ["surface_run"], release = ["dodge"] },
    { tick = 1100, press = ["reset_gravity", "transfer"], release = ["surface_run"] },
    { tick = 1200, press = ["jump"], release = ["reset_gravity"] },
    { tick = 1220, aim = [0, 1, 0], press = ["directional"], release = ["jump"] },
    { tick = 1350, press = ["reset_gravity"], release = ["directional"] },
]
"#;

/// Runs `anydown` in `folder`, and returns its stdout.
fn run(folder: &Path, arguments: &str) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_anydown"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// Hashes the name and the bytes of every file under `folder`.
fn hash_files(folder: &Path, hasher: &mut FnvHasher) {
    let mut entries: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        hasher.write(entry.file_name().as_encoded_bytes());
        if entry.path().is_dir() {
            hash_files(&entry.path(), hasher);
        } else {
            hasher.write(&fs::read(entry.path()).unwrap());
        }
    }
}

/// The hash of the manifest that `generate` prints, and of the files that it writes.
fn generated_hash(arguments: &str) -> u64 {
    let folder = TempDir::new().unwrap();
    let mut hasher = FnvHasher::default();
    hasher.write(&run(
        folder.path(),
        &format!("generate {arguments} -o world --json"),
    ));
    hash_files(&folder.path().join("world"), &mut hasher);
    hasher.finish()
}

/// The hash of the controller's trace through each built-in scene.
fn trace_hash(controller: &str) -> u64 {
    let folder = TempDir::new().unwrap();
    let script = format!("ticks = 1800\n{INPUTS}\n[character]\ncontroller = '{controller}'");
    fs::write(folder.path().join("script.toml"), script).unwrap();
    let mut hasher = FnvHasher::default();
    for scene in ["cosmos", "foundry", "skatepark"] {
        hasher.write(&run(
            folder.path(),
            &format!("sim {scene} script.toml --json"),
        ));
    }
    hasher.finish()
}

#[test]
fn generated_spheres_are_unchanged() {
    assert_eq!(
        generated_hash("spheres --seed 11 --count 4 --radius 220"),
        0x31ca_5093_5045_6729
    );
}

#[test]
fn generated_islands_are_unchanged() {
    assert_eq!(generated_hash("islands --seed 11"), 0x0998_7dbb_55e6_232d);
}

#[test]
fn the_walker_s_trace_is_unchanged() {
    assert_eq!(trace_hash("walker"), 0x5301_b48b_a522_7227);
}

#[test]
fn the_hover_controller_s_trace_is_unchanged() {
    assert_eq!(trace_hash("hover"), 0x6b83_1d71_6683_1134);
}

#[test]
fn the_skater_s_trace_is_unchanged() {
    assert_eq!(trace_hash("skater"), 0x3b40_eaa9_b00a_ef0a);
}
