//! The `[[vehicle]]` table of a scene file.

use anydown::Level;
use anydown::formats::{Syntax, parse};
use anydown::glam::Vec3;

use crate::rig::Rig;
use crate::support::{assert_near, scene};
use crate::tables::{car, ship};

const WORLD: &str = "[[frame]]\nname = 'world'\n";

#[test]
fn the_default_hull_is_the_box_round_the_solids_that_ride_on_the_vehicle() {
    let fin = "[[solid]]\nparent = 'ship'\nposition = [0, 3, 5]\nrotation = [90, 0, 0]\n\
        shape = { type = 'box', size = [1, 4, 2] }\n";
    let flag =
        "[[solid]]\nparent = 'ship'\ncollides = false\nshape = { type = 'sphere', radius = 30 }\n";
    let scene = scene(&format!(
        "{WORLD}{}{fin}{flag}",
        ship("position = [9, 9, 9]\nrotation = [10, 20, 30]")
    ));
    let bounds = scene.vehicles[0].settings().hull.bounds();
    assert_near(bounds.min, [-3.0, -2.0, -6.0], 1e-4);
    assert_near(bounds.max, [3.0, 4.0, 7.0], 1e-4);
}

#[test]
fn a_vehicle_starts_on_its_parent_whenever_the_game_starts() {
    let world = format!("{WORLD}motion.orbit = {{ center = [100, 0, 0], period = 40 }}\n");
    let level = Level::new(scene(&(world + &car("car", "position = [0, 5, 0]")))).unwrap();
    let mut rig = Rig::of(level, 60);
    rig.tick = 20 * 60;
    rig.step(&[]);
    let speed = std::f32::consts::TAU * 100.0 / 40.0;
    assert_near(rig.state().velocity, Vec3::NEG_Z * speed, 0.01);
    assert_near(rig.state().pose.position, [200.0, 5.0, -speed / 60.0], 0.01);
}

#[test]
fn each_wrong_value_is_reported_at_its_line() {
    let mistakes = [
        ("mass = 0", "`mass` is 0"),
        ("reach = -1", "`reach` is negative"),
        ("bounce = 2", "`bounce` is 2"),
        ("seat = [0, nan, 0]", "`seat` is NaN"),
        ("exit = [0, 1e6, 0]", "`exit` is 1000000"),
        ("size = [1, 0, 1]", "`size` is 0"),
        ("center = [1e9, 0, 1]", "`center` is"),
        ("capsules = []", "there are 0 capsules"),
        (
            "capsules = [{ a = [0, 0, 0], radius = -1 }]",
            "`radius` is -1",
        ),
        (
            "capsules = [{ a = [0, 0, 0], radius = 1 }]\nsize = [1, 1, 1]",
            "replaces `size`",
        ),
        ("position = [3e5, 0, 0]", "the range is"),
        ("parent = 'car'", "circle"),
        ("parent = 'cra'", "did you mean `car`?"),
        ("ignores = ['glass']", "a group called `glass`"),
        ("gravity_scale = inf", "`gravity_scale` is inf"),
        ("car.hover_height = 0", "`hover_height` is 0"),
        ("car.max_slope = 200", "`max_slope` is 200"),
        ("car.max_sped = 20", "did you mean `max_speed`?"),
        ("ship.thrust = 20", "is not a ship"),
    ];
    let table =
        "[[vehicle]]\nname = 'car'\nkind = 'car'\nshape = { type = 'sphere', radius = 1 }\n";
    let cases = mistakes.map(|(keys, words)| (format!("{table}{keys}\n"), 5, words));
    let others = [
        (table.replace("kind = 'car'", "kind = 'boat'"), 3, "`ship`"),
        (
            table.replace("kind = 'car'", "kind = 'ship'\nship.thrust = 0"),
            4,
            "`thrust` is 0",
        ),
        (format!("{table}{table}"), 6, "another vehicle or frame"),
        (
            format!("{table}[[frame]]\nname = 'car'"),
            2,
            "another vehicle or frame",
        ),
        (
            "[[vehicle]]\nname = 'car'\nkind = 'car'".to_owned(),
            2,
            "no solid rides",
        ),
        (
            "[[vehicle]]\nname = 'car'\nkind = 'car'\nshape = 'plane'".to_owned(),
            1,
            "from the solids",
        ),
    ];
    for (text, line, words) in cases.into_iter().chain(others) {
        let message = parse(&text, Syntax::Toml)
            .map(|_| ())
            .unwrap_err()
            .to_string();
        assert!(message.contains(words), "{text}\n{message}");
        assert!(message.contains(&format!(":{line}:")), "{text}\n{message}");
    }
}
