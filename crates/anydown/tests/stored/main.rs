//! What users stored with a release opens whole.
//!
//! The files in `format-1` were written by release 7b7e7f8, or are input that it read, with its
//! answers. They never change. Recordings and profiles have theirs in the game's crates.

#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;

use anydown::bake::Baked;
use anydown::formats::{Script, load};
use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Power, Stance};
use anydown::nav::{Agent, Navigation, Request};
use anydown::worldgen::{Chain, Rules};
use anydown::{Level, Query};
use serde_json::Value;

use crate::support::{assert_about, assert_near};

fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("tests/stored/format-1")
        .join(name)
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

fn json(name: &str) -> Value {
    serde_json::from_slice(&read(name)).unwrap()
}

/// Asserts that all that `stored` holds is in `now`, which may hold more. Numbers are compared as `f32`.
fn assert_kept(stored: &Value, now: &Value, place: &str) {
    match stored {
        Value::Object(fields) => {
            for (key, value) in fields {
                assert_kept(value, &now[key], &format!("{place}.{key}"));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                assert_kept(item, &now[index], &format!("{place}[{index}]"));
            }
        }
        Value::Number(number) => {
            let single = |number: Option<f64>| number.map(|number| number as f32);
            assert_eq!(single(number.as_f64()), single(now.as_f64()), "{place}");
        }
        _ => assert_eq!(stored, now, "{place}"),
    }
}

#[test]
fn a_scene_has_all_its_parts_and_the_gravity_that_it_had() {
    for name in ["scene.toml", "scene.json"] {
        let loaded = load(fixture(name)).unwrap();
        assert_eq!(loaded.warnings, []);
        let scene = loaded.scene;
        assert_eq!(
            [scene.sources.len(), scene.tiers.len(), scene.areas.len()],
            [7, 3, 1]
        );
        // Four sources have ground, six solids are listed, and the import has two nodes with meshes.
        assert_eq!(scene.solids.len(), 4 + 6 + 2);
        assert_eq!(
            [
                scene.spawns.len(),
                scene.triggers.len(),
                scene.allowed_faults.len()
            ],
            [1; 3]
        );
        assert_eq!(scene.markers[2].text, "Grüß dich");
        assert_eq!(scene.bodies[0].mass, 25.0);
        assert_eq!(scene.solids[0].look.draw_to, Some(900.0));
        let sign = scene
            .solids
            .iter()
            .find(|solid| solid.name == "sign")
            .unwrap();
        assert!(sign.vert && !sign.collides && !sign.placement.is_still());

        let level = Level::new(scene).unwrap();
        for answer in
            serde_json::Deserializer::from_slice(&read("scene.probe.jsonl")).into_iter::<Value>()
        {
            let answer = answer.unwrap();
            let vector = |key: &str| serde_json::from_value::<Vec3>(answer[key].clone()).unwrap();
            let sample = level
                .field
                .sample(Query::new(vector("point"), 0.5).channel("loot"));
            assert_near(sample.gravity, vector("gravity"), 1e-4);
            assert_about(sample.drag, answer["drag"].as_f64().unwrap() as f32, 1e-6);
        }
    }
}

#[test]
fn the_scene_that_new_wrote_has_somewhere_to_stand() {
    let level = Level::new(load(fixture("starter.toml")).unwrap().scene).unwrap();
    assert!(level.field.gravity(level.spawn(0.0).position, 0.0).length() > 1.0);
}

#[test]
fn a_script_has_every_setting_and_input() {
    let mut settings = json("script.json")["character"].take();
    for start_key in ["controller", "position", "facing", "velocity"] {
        settings.as_object_mut().unwrap().remove(start_key);
    }
    for name in ["script.toml", "script.json"] {
        let script = Script::load(fixture(name)).unwrap();
        assert_eq!(script.tick_rate, 30.0);
        assert_eq!(script.controller, ControllerKind::Skater);
        assert_eq!(script.position, Some(Vec3::Y * 10.0));
        assert_eq!(script.velocity, Vec3::X * 2.0);
        assert_kept(
            &settings,
            &serde_json::to_value(script.settings).unwrap(),
            "character",
        );

        let inputs = Vec::from_iter(script.inputs());
        assert_eq!(inputs.len(), 90);
        assert!(inputs[29].held.contains(Button::Jump) && !inputs[30].held.contains(Button::Jump));
        assert!(
            Power::ALL
                .iter()
                .all(|power| inputs[30].held.contains(power.button()))
        );
        assert_eq!(inputs[89].aim, Some(Vec3::NEG_Z));
        assert_eq!(inputs[89].turn, 20.0);
    }
}

#[test]
fn the_rules_that_were_printed_still_make_a_world() {
    let rules = Rules::load(fixture("rules.toml")).unwrap();
    let sphere = Chain::new(1, 1, 200.0, rules).unwrap().sphere(0).unwrap();
    let level = Level::new(sphere.scene).unwrap();
    let text = String::from_utf8(read("rules.toml")).unwrap();
    let gravity = text
        .lines()
        .find_map(|line| line.strip_prefix("gravity = "))
        .unwrap();
    let gravity: f32 = gravity.split_whitespace().next().unwrap().parse().unwrap();
    assert_about(
        level.field.gravity(level.spawn(0.0).position, 0.0).length(),
        gravity,
        0.1,
    );
}

#[test]
fn a_baked_planet_follows_newtons_law_before_and_after_it_is_stored_again() {
    let from_bytes = Baked::from_bytes(&read("planet.baked")).unwrap();
    let from_json: Baked = serde_json::from_value(json("planet.baked.json")).unwrap();
    for baked in [from_bytes, from_json] {
        assert_eq!(Baked::from_bytes(&baked.to_bytes()).unwrap(), baked);
        assert_eq!(baked.error().points, 20_000);
        for index in 0..100 {
            let point = baked.bounds().spread(index);
            assert_near(
                baked.gravity(point),
                -point * 1000.0 / point.length().powi(3),
                0.2,
            );
        }
    }
}

#[test]
fn navigation_data_gives_routes_in_its_own_level_and_in_no_other() {
    let text = String::from_utf8(read("platform.toml")).unwrap();
    let route_length = |text: &str| {
        let level = Level::new(support::scene(text)).unwrap();
        let mut navigation = Navigation::from_bytes(&read("platform.nav"), &level)?;
        assert_eq!(navigation.bounds().max, Vec3::splat(3.0));
        let walker = navigation.add_agent(&level, Agent::walker(), 0.0)?;
        let route = navigation.route(
            &level,
            &Request::new(walker, [-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]),
        );
        Ok::<_, anydown::Invalid>(route.map(|route| route.length))
    };
    assert_about(route_length(&text).unwrap().unwrap(), 4.0, 0.1);
    assert!(route_length(&text.replace("[6, 1, 6]", "[7, 1, 6]")).is_err());
    // Format 1 does not record the gravity, so this level cannot be told from its own.
    assert_eq!(route_length(&text.replace("-9.81", "9.81")), Ok(None));
}

#[test]
fn characters_are_read_from_json_and_from_postcard_with_every_field() {
    let from_json: Vec<Character> = serde_json::from_slice(&read("characters.json")).unwrap();
    let from_postcard: Vec<Character> = postcard::from_bytes(&read("characters.postcard")).unwrap();
    assert_eq!(from_json, from_postcard);
    assert_kept(
        &json("characters.json"),
        &serde_json::to_value(&from_json).unwrap(),
        "characters",
    );
    assert_eq!(from_json[0], Character::new([1.0, 10.0, 2.0], Vec3::X));
    for stance in [
        Stance::Grounded,
        Stance::Airborne,
        Stance::Vert,
        Stance::Ragdoll,
    ] {
        assert!(from_json.iter().any(|character| character.stance == stance));
    }
    for &power in Power::ALL {
        assert!(
            from_json
                .iter()
                .any(|character| character.powers.active() == Some(power))
        );
    }
}

#[test]
fn a_character_is_stored_with_its_format_and_a_later_format_is_refused() {
    let characters: Vec<Character> = serde_json::from_slice(&read("characters.json")).unwrap();
    for character in characters {
        let text = serde_json::to_string(&character).unwrap();
        assert_eq!(serde_json::from_str::<Character>(&text).unwrap(), character);
        let later =
            serde_json::from_str::<Character>(&text.replace("\"format\":2", "\"format\":3"));
        assert!(later.unwrap_err().to_string().contains("format 3"));

        let mut bytes = postcard::to_allocvec(&(character, 77_u8)).unwrap();
        assert_eq!(postcard::from_bytes(&bytes), Ok((character, 77_u8)));
        assert!(bytes.starts_with(b"ANYDCHAR"));
        bytes[8..12].copy_from_slice(&3.0_f32.to_le_bytes());
        assert!(postcard::from_bytes::<Character>(&bytes).is_err());
    }
}
