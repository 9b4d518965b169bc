//! Launch pads in scene files and in plain Rust. The movement tests fly each controller from them.

use anydown::formats::{Syntax, parse, scene_schema};
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, MoveId, Stance, Walker};
use anydown::space::{FrameId, Moving};
use anydown::{Level, Pose};

use crate::support::{assert_about, assert_near, scene};

const DT: f64 = 1.0 / 60.0;
const PAD: &str = "[[pad]]\nshape = { type = 'sphere', radius = 0.5 }";

fn step(level: &Level, character: &mut Character, tick: u32) {
    let surroundings = level.surroundings(f64::from(tick) * DT, DT);
    Walker::default().step(character, &Input::default(), &surroundings);
}

/// Returns a pad at the origin, whose target is on a raft that is a frame.
fn raft() -> Level {
    let text = format!(
        "ambient = [0, -10, 0]
        frame = [{{ name = 'raft', position = [40, 0, 0] }}]
        solid = [{{ parent = 'raft', shape = {{ type = 'box', size = [2, 1, 2] }} }}]
        {PAD}\ntarget = {{ parent = 'raft', position = [0, 0.5, 0] }}"
    );
    Level::new(scene(&text)).unwrap()
}

#[test]
fn a_flight_follows_a_target_that_the_game_steers() {
    let mut level = raft();
    let mut character = Character::new([0.0; 3], Vec3::X);
    let mut raft = Moving::still(Pose::at([40.0, 0.0, 0.0]));
    for tick in 0..200 {
        raft.velocity += Vec3::Z * (3.0 * DT as f32);
        raft = raft.after(DT as f32);
        let time = f64::from(tick) * DT..f64::from(tick + 1) * DT;
        level
            .move_frame(FrameId::named("raft"), raft, time)
            .unwrap();
        step(&level, &mut character, tick);
    }
    assert_eq!(character.stance, Stance::Grounded);
    assert_near(character.position, raft.pose.position + Vec3::Y * 0.5, 0.2);
}

#[test]
fn a_character_that_is_saved_in_flight_lands_with_the_same_bits() {
    let level = raft();
    let mut character = Character::new([0.0; 3], Vec3::X);
    (0..50).for_each(|tick| step(&level, &mut character, tick));
    assert!(character.moves.is_active(MoveId::Launch));
    let bytes = postcard::to_allocvec(&character).unwrap();
    let mut loaded: Character = postcard::from_bytes(&bytes).unwrap();
    for tick in 50..200 {
        step(&level, &mut character, tick);
        step(&level, &mut loaded, tick);
    }
    assert_eq!(loaded, character);
    assert_near(loaded.position, [40.0, 0.5, 0.0], 0.05);
}

#[test]
fn a_flight_in_a_plane_lands_level_with_its_target() {
    let text = format!(
        "ambient = [0, -10, 0]\nplane_lock = [0, 0, 1]\nsolid = [{{ shape = 'plane' }}]
        {PAD}\ntarget = [20, 0, 0]"
    );
    let level = Level::new(scene(&text)).unwrap();
    let mut character = Character::new([0.0, 0.0, 0.4], Vec3::X);
    (0..200).for_each(|tick| step(&level, &mut character, tick));
    assert_about(character.position.x, 20.0, 0.05);
    assert_about(character.position.z, 0.4, 1e-3);
}

#[test]
fn a_long_flight_is_a_lob_at_45_degrees_too() {
    for distance in [100.0, 1000.0, 3000.0_f32] {
        let text = format!(
            "ambient = [0, -10, 0]\nsolid = [{{ shape = 'plane' }}]\n{PAD}\ntarget = [{distance}, 0, 0]"
        );
        let level = Level::new(scene(&text)).unwrap();
        let mut character = Character::new([0.0; 3], Vec3::X);
        let mut apex = 0.0_f32;
        let flight_time = f64::from(distance / 5.0).sqrt();
        for tick in 0..((flight_time + 0.5) / DT) as u32 {
            step(&level, &mut character, tick);
            apex = apex.max(character.position.y);
        }
        assert_about(apex, distance / 4.0, distance * 0.005);
        assert_near(character.position, [distance, 0.0, 0.0], 0.2);
        assert_eq!(character.health, 100.0);
    }
}

#[test]
fn a_wrong_value_is_reported_at_its_line() {
    for (lines, words) in [
        ("target = [1, 2]", "a point [x, y, z]"),
        ("target = 'moon'", "a point [x, y, z]"),
        ("target = [1, nan, 3]", "`target` is NaN"),
        ("target = [1e7, 0, 0]", "`target` is 10000000 m"),
        ("target.position = [1e7, 0, 0]", "`target` is 10000000 m"),
        ("target = { parent = 'moon' }", "`moon`"),
        (
            "target.position = [0, 1, 0]\ntarget.parnet = 'a'",
            "`parent`",
        ),
        ("target = [1, 2, 3]\nflight_time = 0", "`flight_time` is 0"),
        ("target = [1, 2, 3]\nflight_time = 1e6", "to 60"),
    ] {
        let text = format!("{PAD}\n{lines}");
        let message = parse(&text, Syntax::Toml).expect_err(&text).to_string();
        let line = format!(":{}:", text.lines().count());
        assert!(
            message.contains(words) && message.contains(&line),
            "{message}"
        );
    }
    let missing = parse(PAD, Syntax::Toml).unwrap_err().to_string();
    assert!(missing.contains("`target`"), "{missing}");
}

#[test]
fn the_schema_has_both_forms_of_a_target() {
    let schema: serde_json::Value = serde_json::from_str(&scene_schema()).unwrap();
    let pad = &schema["properties"]["pad"]["anyOf"][0]["items"];
    let forms = &pad["properties"]["target"]["anyOf"];
    assert_eq!(forms[0]["type"], "array");
    assert!(forms[1]["properties"]["parent"].is_object());
}
