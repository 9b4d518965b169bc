//! The generated header, and C programs that are compiled against it and linked with the library.

#[cfg(target_os = "linux")]
mod toolchain;

use std::collections::BTreeSet;
use std::path::Path;
#[cfg(target_os = "linux")]
use std::process::Command;

#[cfg(target_os = "linux")]
use self::toolchain::{library_path, run};

const CRATE_DIR: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_what_the_source_gives() {
    let config = cbindgen::Config::from_file(format!("{CRATE_DIR}/cbindgen.toml")).unwrap();
    let header = Path::new(CRATE_DIR).join("include/anydown.h");
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(format!("{CRATE_DIR}/src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    if std::env::var_os("ANYDOWN_WRITE_HEADER").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(header)
        .unwrap()
        .replace("\r\n", "\n");
    assert!(
        committed.as_bytes() == generated,
        "run this test with ANYDOWN_WRITE_HEADER=1"
    );
}

/// Returns the library's functions that `code` declares or calls outside `//` comments.
fn functions_in(code: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for line in code.lines() {
        let line = line.split_once("//").map_or(line, |(code, _)| code);
        for (start, _) in line.match_indices("anydown_") {
            if let Some((name, _)) = line[start..].split_once('(')
                && name
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
            {
                names.insert(name);
            }
        }
    }
    names
}

#[test]
fn every_function_in_the_header_is_called_by_a_test() {
    /// The number of functions in the first release. None is ever removed.
    const MIN_FUNCTION_COUNT: usize = 27;
    let declared = functions_in(include_str!("../include/anydown.h"));
    assert!(
        declared.len() >= MIN_FUNCTION_COUNT,
        "the header was misread: {declared:?}"
    );
    // The compiler rejects a test in that file that `main` does not run, as an unused function.
    let called = functions_in(include_str!("functions.c"));
    let untested = Vec::from_iter(declared.difference(&called));
    assert!(
        untested.is_empty(),
        "add tests to tests/functions.c for {untested:?}"
    );
}

/// Compiles `source` to `program` with warnings as errors, and links it with `library`.
#[cfg(target_os = "linux")]
fn build(compiler: &str, standard: &str, source: &str, library: &str, program: &Path) {
    run(Command::new(compiler)
        .current_dir(CRATE_DIR)
        .args([standard, "-Wall", "-Wextra", "-pedantic", "-Werror"])
        .args(["-Iinclude", source])
        .arg(library_path(library))
        .args(["-lm", "-lpthread", "-ldl", "-o"])
        .arg(program));
}

#[cfg(target_os = "linux")]
fn run_under_valgrind(program: &Path) {
    run(Command::new("valgrind")
        .current_dir(program.parent().unwrap())
        .args(["--quiet", "--leak-check=full", "--error-exitcode=9"])
        .arg(program));
}

#[cfg(target_os = "linux")]
#[test]
fn every_function_agrees_with_physics_or_geometry_and_leaks_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("functions");
    build(
        "cc",
        "-std=c99",
        "tests/functions.c",
        "libanydown_c.a",
        &program,
    );
    run(Command::new(&program).current_dir(folder.path()));
    run_under_valgrind(&program);
}

#[cfg(target_os = "linux")]
#[test]
fn the_tour_runs_as_c_with_the_shared_library_and_as_cpp_with_the_static_one_clean_under_valgrind()
{
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("tour");
    build(
        "cc",
        "-std=c99",
        "examples/tour.c",
        "libanydown_c.so",
        &program,
    );
    run(&mut Command::new(&program));
    build(
        "c++",
        "-std=c++17",
        "examples/tour.c",
        "libanydown_c.a",
        &program,
    );
    run(&mut Command::new(&program));
    run_under_valgrind(&program);
}

/// This needs glibc, because musl never unloads a library.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn the_shared_library_unloads_after_each_kind_of_use() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("unload");
    let library = library_path("libanydown_c.so");
    let flags = [
        "-std=gnu99",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Iinclude",
        "tests/unload.c",
        "-lpthread",
        "-ldl",
        "-o",
    ];
    run(Command::new("cc")
        .current_dir(CRATE_DIR)
        .args(flags)
        .arg(&program));
    for scenario in ["error", "failure", "load", "batch", "route"] {
        run(Command::new(&program).arg(&library).arg(scenario));
    }
}
