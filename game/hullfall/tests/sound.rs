//! Runs `hullfall sound` as a process with no display, and reads the files that it writes.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

const RATE: usize = 48_000;

fn run(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_hullfall"))
        .arg("sound")
        .args(arguments.split(' '))
        .current_dir(folder)
        .env("XDG_DATA_HOME", folder)
        .env_remove("DISPLAY")
        .output()
        .unwrap()
}

/// Returns the report, and the left channel as fractions of full scale.
fn render(arguments: &str) -> (Value, Vec<f64>) {
    let folder = tempfile::tempdir().unwrap();
    let output = run(folder.path(), &format!("{arguments} -o out.wav"));
    assert!(output.status.success(), "{output:?}");
    assert_eq!(
        folder.path().read_dir().unwrap().count(),
        1,
        "no profile is created"
    );
    let file = hound::WavReader::open(folder.path().join("out.wav")).unwrap();
    assert_eq!(
        (file.spec().channels, file.spec().sample_rate),
        (2, RATE as u32)
    );
    let left = file
        .into_samples::<i16>()
        .step_by(2)
        .map(|sample| f64::from(sample.unwrap()) / 32_768.0);
    (
        serde_json::from_slice(&output.stdout).unwrap(),
        left.collect(),
    )
}

fn moods(report: &Value) -> Vec<&str> {
    let changes = report["moods"].as_array().unwrap().iter();
    changes
        .map(|change| change["mood"].as_str().unwrap())
        .collect()
}

#[test]
fn a_seed_decides_the_music_and_the_report_describes_the_file() {
    let (report, samples) = render("combat --seconds 5 --seed 1");
    assert_eq!(samples.len(), 5 * RATE);
    assert_eq!(report["seconds"], 5.0);
    assert_eq!(report["clipped"], 0);
    assert_eq!(moods(&report), ["combat"]);
    let peak = samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak));
    let margin = report["true_peak"].as_f64().unwrap() - 20.0 * peak.log10();
    assert!((-0.1..2.0).contains(&margin), "{report}");
    assert!(render("combat --seconds 5 --seed 1").1 == samples);
    assert!(render("combat --seconds 5 --seed 2").1 != samples);
}

#[test]
fn a_shot_rings_on_in_the_hall_and_not_on_open_ground() {
    let (_, samples) = render("spaces");
    let energy = |second: f64| -> f64 {
        let tail = &samples[(second * RATE as f64) as usize..][..RATE / 20];
        // The differences leave out the hull's rumble.
        tail.windows(2)
            .map(|pair| (pair[1] - pair[0]).powi(2))
            .sum()
    };
    // Each space has 12 s, and its shot comes after 3.
    assert!(
        energy(39.16) > 4.0 * energy(3.16),
        "{} and {}",
        energy(39.16),
        energy(3.16)
    );
}

#[test]
fn a_bots_heist_goes_from_casing_through_a_fight_to_its_end_at_a_sound_level() {
    let (report, _) = render("heist --seed 3 --spheres 1 --radius 200 --seconds 900");
    let moods = moods(&report);
    let first = |mood| {
        moods
            .iter()
            .position(|&played| played == mood)
            .unwrap_or_else(|| panic!("no {mood}: {report}"))
    };
    assert!(first("casing") < first("combat"), "{report}");
    assert!(matches!(moods[..], [.., "tally" | "defeat"]), "{report}");
    assert!(
        (-30.0..-19.0).contains(&report["loudness"].as_f64().unwrap()),
        "{report}"
    );
    assert!(report["true_peak"].as_f64().unwrap() < -6.0, "{report}");
}

#[test]
fn bad_arguments_are_explained_and_no_file_is_touched() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes.txt");
    std::fs::write(&notes, "mine").unwrap();
    for (arguments, explanation) in [
        ("menu -o notes.txt", "end its name in .wav"),
        ("menu -o nowhere/out.wav", "folder does not exist"),
        ("menu -o out.wav --seconds 0", "1..=1200"),
        ("polka -o out.wav", "casing"),
    ] {
        let output = run(folder.path(), arguments);
        assert_eq!(output.status.code(), Some(2));
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(explanation),
            "{output:?}"
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "mine");
}
