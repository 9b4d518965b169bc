//! No value makes a command panic, and work past a limit is refused with a value that fits.

use super::*;

/// Extreme and invalid numbers.
const NUMBERS: [&str; 13] = [
    "0",
    "-1",
    "1e-45",
    "0.001",
    "1e9",
    "-1e9",
    "1e30",
    "3e38",
    "1e300",
    "99999999999999999999",
    "nan",
    "inf",
    "-inf",
];

/// A small planet that moves and spins, so that time matters.
fn moving_ball() -> String {
    format!("{BALL}motion = {{ velocity = [10, 0, 0], spin = [0, 5, 0] }}\n")
}

/// Asserts that the command either failed with a message, or printed only finite numbers.
#[track_caller]
fn assert_finite_or_refused(output: &Output, what: &str) {
    let answer = String::from_utf8_lossy(&output.stdout);
    let error = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(0 | 1) => assert!(
            !answer.contains("NaN") && !answer.contains("inf"),
            "{what}: {answer}"
        ),
        code => assert!(
            code == Some(2) && error.starts_with("error: "),
            "{what}: {code:?} {error}"
        ),
    }
}

/// Runs each command with each of [`NUMBERS`] in place of its `N`.
fn sweep(commands: &[&str]) {
    let folder = folder_with(&[
        ("moving.toml", &moving_ball()),
        ("wide.toml", &BALL.replace("radius = 10", "radius = 1e8")),
        ("m.3dmap", "voxel 3 2 1\n1 0 0\n"),
    ]);
    for command in commands {
        for number in NUMBERS {
            let arguments = command.replace('N', number);
            assert_finite_or_refused(&run_in(&folder, &arguments), &arguments);
            let picture = std::fs::read_to_string(folder.path().join("a.svg")).unwrap_or_default();
            // The embedded image is base 64, which may spell anything.
            let mut drawn = picture.lines().filter(|line| !line.starts_with("<image"));
            assert!(
                !drawn.any(|line| line.contains("NaN") || line.contains("inf")),
                "{arguments}"
            );
        }
    }
}

#[test]
fn probe_takes_any_number() {
    sweep(&[
        "probe moving.toml --explain --at N,N,N",
        "probe moving.toml --explain --at 0,12,0 --time N",
    ]);
}

#[test]
fn plot_takes_any_number() {
    sweep(&[
        "plot moving.toml -o a.svg --style arrows --size N",
        "plot moving.toml -o a.svg --style arrows --center N,N,N",
        "plot moving.toml -o a.svg --style arrows --center N,0,0 --size 0.001",
        "plot wide.toml -o a.svg --style arrows --center 0,0,0 --size N",
        "plot moving.toml -o a.svg --style arrows --normal N,0,N",
        "plot moving.toml -o a.svg --style arrows --time N",
        "plot moving.toml -o a.svg --profile home --size N",
    ]);
}

#[test]
fn check_takes_any_number() {
    sweep(&[
        "check moving.toml --spacing N",
        "check moving.toml --spacing 5 --jump-speed N --agent walker",
        "check moving.toml --spacing 5 --max-slope N",
        "check moving.toml --spacing 5 --time N",
    ]);
}

#[test]
fn route_takes_any_number() {
    sweep(&[
        "route ball.toml --execute --from 0,10,0 --to N,0,N",
        "route ball.toml --execute --partial --from N,N,N --to N,N,N",
        "route ball.toml --explain --agent walker --from 0,10,0 --to 0,N,0",
        "route m.3dmap --from 0,0,0 --to N,N,N",
    ]);
}

#[test]
fn generate_takes_any_number() {
    sweep(&[
        "generate spheres -o a --radius N",
        "generate spheres -o a --count N",
        "generate islands -o a --radius N",
    ]);
    let folder = folder_with(&[]);
    for key in ["gravity", "density", "aloft", "spacing"] {
        for number in NUMBERS {
            let rules = format!("{key} = {number}");
            std::fs::write(folder.path().join("r.toml"), &rules).unwrap();
            assert_finite_or_refused(
                &run_in(
                    &folder,
                    "generate islands -o a --count 2 --radius 80 --rules r.toml",
                ),
                &rules,
            );
        }
    }
}

#[test]
fn sim_takes_any_number() {
    let folder = folder_with(&[]);
    for template in [
        "ticks = N",
        "ticks = 5\ntick_rate = N",
        "ticks = 5\n[character]\nposition = [N, N, N]",
        "ticks = 5\n[character]\nposition = [0, 11, 0]\nvelocity = [N, N, 0]",
        "ticks = 5\n[character]\nfacing = [N, 0, 0]",
        "ticks = 5\n[character]\nwalk_speed = N\nacceleration = N\n[[input]]\nmove = [0, 1]",
        "ticks = 5\n[character]\ncontroller = 'hover'\nmass = N\n[[input]]\nmove = [0, 1]",
        "ticks = 5\n[[input]]\nmove = [N, N]\nturn = N",
        "ticks = 5\n[[input]]\naim = [N, 0, 0]\npress = ['directional']",
    ] {
        for number in NUMBERS {
            let script = template.replace('N', number);
            std::fs::write(folder.path().join("s.toml"), &script).unwrap();
            assert_finite_or_refused(&run_in(&folder, "sim ball.toml s.toml"), &script);
        }
    }
}

#[test]
fn work_past_a_limit_is_refused_with_a_value_that_fits() {
    let files = [
        ("long.toml", "ticks = 10000001"),
        ("far.csv", "0,10,0,10,0,0\n9000,0,0,9001,0,0"),
    ];
    for (arguments, words) in [
        // Five million points on 4π·10² m² are 0.0159 m apart.
        (
            "check ball.toml --spacing 0.001",
            ["spacing", "give 0.016 or more"],
        ),
        ("check ball.toml --spacing 1000", ["spacing", "no point"]),
        ("sim ball.toml long.toml", ["long.toml", "at most 10000000"]),
        (
            "route ball.toml --from 0,10,0 --to 7921,0,0",
            ["7921 m apart", "at most 7920 m"],
        ),
        (
            "route ball.toml --from 2e5,0,0 --to 2e5,1,0",
            ["200000 m from the origin", "within 100000 m"],
        ),
        (
            "route ball.toml --pairs far.csv",
            ["far.csv:2", "at most 7920 m"],
        ),
        (
            "plot ball.toml -o a.svg --center 1e6,0,0 --size 1",
            ["too coarse", "--size of 10 or more"],
        ),
        (
            "generate spheres -o a --count 1000",
            ["too large to open", "give --count"],
        ),
        ("probe ball.toml --at 0,2e9,0", ["`2e9`", "-1e9 to 1e9"]),
        (
            "probe ball.toml --at 0,0,0 --time 2e9",
            ["--time", "-1e9 to 1e9"],
        ),
    ] {
        assert_refused(&run(&files, arguments), &words);
    }
    // No walker gets there, and the survey is nearly as large as it can be.
    let widest = run(
        &[],
        "route ball.toml --agent walker --from 0,10,0 --to 7920,0,0",
    );
    assert_eq!(widest.status.code(), Some(1));
    assert!(widest.stdout.starts_with(b"no route\n"));
}

#[test]
fn a_number_too_large_for_a_float_is_quoted_as_it_was_typed() {
    for flag in [
        "check ball.toml --spacing",
        "check ball.toml --jump-speed",
        "check ball.toml --max-slope",
        "generate spheres -o a --radius",
    ] {
        assert_refused(&run(&[], &format!("{flag} 1e99")), &["`1e99` is too large"]);
    }
}
