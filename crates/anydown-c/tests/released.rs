//! The C program that the last release documented works with today's library.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

fn run(command: &mut Command) {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_released_tour_runs_with_its_own_header_and_with_today_s() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let released = here.join("../../manual/released");
    let library = std::env::current_exe()
        .unwrap()
        .with_file_name("libanydown_c.so");
    let folder = tempfile::tempdir().unwrap();
    // A copy, because a header beside the source would be found before the one that `-I` names.
    let source = folder.path().join("tour.c");
    std::fs::copy(released.join("tour.c"), &source).unwrap();
    let program = folder.path().join("tour");
    for headers in [released.clone(), here.join("include")] {
        let mut compile = Command::new("cc");
        compile
            .args(["-std=c99", "-Wall", "-Werror", "-I"])
            .arg(headers)
            .arg(&source)
            .arg(&library);
        run(compile.args(["-lm", "-o"]).arg(&program));
        run(&mut Command::new(&program));
    }
}
