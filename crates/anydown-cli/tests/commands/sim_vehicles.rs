//! Vehicles, through a scene file, a script and `anydown sim`.

use super::*;

const SCENE: &str = "ambient = [0, -10, 0]\n[[solid]]\nshape = 'plane'\nsurface.tag = 'road'\n\
    [[vehicle]]\nname = 'buggy'\nkind = 'car'\nposition = [2, 0.9, 0]\n\
    shape = { type = 'box', size = [1.8, 0.6, 3.6] }\n";
const SCRIPT: &str = "ticks = 240\n[character]\nposition = [0, 0, 0]\n\
    [[input]]\npress = ['mount']\nmove = [0, 1]\n\
    [[input]]\ntick = 60\nmove = [0, 0]\npress = ['brake']\n\
    [[input]]\ntick = 180\npress = ['mount']\n";
const FILES: [(&str, &str); 2] = [("a.toml", SCENE), ("s.toml", SCRIPT)];

#[test]
fn a_script_mounts_drives_brakes_and_dismounts() {
    let lines = json_lines(&run(&FILES, "sim a.toml s.toml --json"));
    assert_eq!(lines[59]["state"], "seated");
    assert_eq!(lines[59]["driving"], "buggy");
    let car = &lines[59]["vehicles"][0];
    assert_eq!(car["surface"], "road");
    assert!((component(car, "velocity", 2) + 18.0).abs() < 0.01);

    // A second at 18 m/s² covers 9 m, and braking from 18 m/s at 35 m/s² takes 4.63 m more.
    let last = &lines[239];
    assert_eq!(last["vehicles"][0]["state"], "parked");
    assert_eq!(last["state"], "grounded");
    assert!((component(last, "position", 2) + 13.63).abs() < 0.05);
}

#[test]
fn text_has_a_line_for_each_vehicle() {
    let output = run(&FILES, "sim a.toml s.toml");
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("driving `buggy`"), "{text}");
    assert!(
        text.lines().last().unwrap().contains("car `buggy`  parked"),
        "{text}"
    );
}
