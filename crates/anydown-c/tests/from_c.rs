//! The header, and the example built with a C compiler against each kind of library.

use std::path::Path;
#[cfg(target_os = "linux")]
use std::process::Command;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

#[cfg(target_os = "linux")]
fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| {
        panic!("{command:?}: {error}; `scripts/test` installs what this needs")
    });
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_header_is_what_the_source_gives() {
    let (config, header) = (
        cbindgen::Config::from_file(format!("{HERE}/cbindgen.toml")).unwrap(),
        Path::new(HERE).join("include/anydown.h"),
    );
    let mut made = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(format!("{HERE}/src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut made);
    if std::env::var_os("ANYDOWN_WRITE_HEADER").is_some() {
        std::fs::write(&header, &made).unwrap();
    }
    let kept = std::fs::read_to_string(header)
        .unwrap()
        .replace("\r\n", "\n");
    assert!(
        kept.as_bytes() == made,
        "run this test with ANYDOWN_WRITE_HEADER=1"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_tour_runs_as_c_with_the_shared_library_and_as_cpp_with_the_static_one_clean_under_valgrind()
{
    let (folder, this) = (
        tempfile::tempdir().unwrap(),
        std::env::current_exe().unwrap(),
    );
    let (libraries, program) = (this.parent().unwrap(), folder.path().join("tour"));
    for (compiler, language, library) in [
        ("cc", "-std=c99", "libanydown_c.so"),
        ("c++", "-std=c++17", "libanydown_c.a"),
    ] {
        let flags = [
            language,
            "-Wall",
            "-Wextra",
            "-pedantic",
            "-Werror",
            "-Iinclude",
            "examples/tour.c",
        ];
        run(Command::new(compiler)
            .current_dir(HERE)
            .args(flags)
            .arg(libraries.join(library))
            .args(["-lm", "-lpthread", "-ldl", "-o"])
            .arg(&program));
        run(&mut Command::new(&program));
    }
    run(Command::new("valgrind")
        .args(["--quiet", "--leak-check=full", "--error-exitcode=9"])
        .arg(&program));
}

/// Musl never unloads a library.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn the_shared_library_unloads_after_each_kind_of_use() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("unload");
    let library = std::env::current_exe()
        .unwrap()
        .with_file_name("libanydown_c.so");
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
        .current_dir(HERE)
        .args(flags)
        .arg(&program));
    for scenario in ["error", "failure", "load", "batch", "route"] {
        run(Command::new(&program).arg(&library).arg(scenario));
    }
}
