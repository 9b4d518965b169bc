//! The C program that the last release documented works with the current library.
#![cfg(target_os = "linux")]

mod toolchain;

use std::path::Path;
use std::process::Command;

use self::toolchain::{library_path, run};

#[test]
fn the_released_tour_runs_with_its_own_header_and_with_the_current_one() {
    let crate_dir = Path::new(env!("CARGO_MANIFEST_DIR"));
    let released = crate_dir.join("../../manual/released");
    let library = library_path("libanydown_c.so");
    let folder = tempfile::tempdir().unwrap();
    // The source is copied, because a header beside it would be found before the one that `-I` names.
    let source = folder.path().join("tour.c");
    std::fs::copy(released.join("tour.c"), &source).unwrap();
    let program = folder.path().join("tour");
    for headers in [released.clone(), crate_dir.join("include")] {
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
