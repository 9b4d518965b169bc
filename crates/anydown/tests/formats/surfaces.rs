//! The keys for surfaces, collision groups, water and rails.

use anydown::formats::{Syntax, parse, scene_schema};
use anydown::glam::Vec3;
use anydown::{Groups, Material};
use serde_json::{Value, json};

use crate::folder::assert_says;
use crate::gltf_builder::Gltf;
use crate::support::{assert_near, scene};

const BALL: &str = "shape = { type = 'sphere', radius = 1 }";

#[test]
fn a_surface_and_groups_go_on_a_source_a_solid_or_a_body() {
    let surface = "surface = { tag = 'ice', friction = 0.1, belt = [2, 0, 0], bounce = 0.5, one_way = [0, 1, 0], climbable = true }";
    let scene = scene(&format!(
        "[[source]]\nname = 'a'\n{BALL}\n{surface}\ngroups = ['fence']
        [[solid]]\n{BALL}\n{surface}\ngroups = ['glass', 'fence']
        [[body]]\n{BALL}\n{surface}\ngroups = ['characters', 'glass']"
    ));
    let mut expected = Material::default();
    expected.friction = Some(0.1);
    expected.belt = Vec3::X * 2.0;
    expected.bounce = 0.5;
    expected.one_way = Some(Vec3::Y);
    expected.climbable = true;
    let [ground, solid] = &scene.solids[..] else {
        panic!("not two solids")
    };
    let body = &scene.bodies[0];
    assert_eq!(
        [ground.material, solid.material, body.material],
        [expected; 3]
    );
    assert_eq!([&ground.tag, &solid.tag, &body.tag], ["ice"; 3]);
    assert_eq!(scene.group_names, ["fence", "glass"]);
    assert_eq!(
        [ground.groups, solid.groups, body.groups],
        [Groups(1), Groups(3), Groups(2).union(Groups::CHARACTERS)]
    );
}

#[test]
fn water_and_rails_ride_on_their_parents() {
    let text = json!({
        "frame": [{ "name": "ship", "rotation": [0, 90, 0], "motion": { "velocity": [0, 3, 0] } }],
        "water": [{ "shape": "plane", "parent": "ship", "current": [1, 0, 0], "density": 1200 }],
        "rail": [{ "points": [[0, 0, 0], [4, 0, 0], [4, 0, 3]], "closed": true, "speed": 9, "parent": "ship" }],
    });
    let scene = parse(&text.to_string(), Syntax::Json).unwrap().scene;
    let water = &scene.waters[0];
    assert_eq!(water.density, 1200.0);
    assert!((water.distance([5.0, 1.0, 5.0], 1.0).distance + 2.0).abs() < 1e-5);
    assert_near(water.velocity_at(Vec3::ZERO, 1.0), [0.0, 3.0, -1.0], 1e-5);

    let rail = &scene.rails[0];
    assert_eq!(rail.speed, Some(9.0));
    assert_eq!(rail.path.line().len(), 4);
    let corner = rail
        .placement
        .at_time(1.0)
        .pose
        .to_world(rail.path.line()[1]);
    assert_near(corner, [0.0, 3.0, -4.0], 1e-5);
    assert!(!rail.surface().is_empty() && !water.surface().is_empty());
}

#[test]
fn an_import_gives_its_surface_to_each_node_that_has_none() {
    let extras = json!({ "surface": { "tag": "ladder", "climbable": true }, "groups": ["vine"] });
    let nodes = json!([
        { "mesh": 0, "rotation": [0.5, 0.5, 0.5, 0.5] },
        { "mesh": 0, "extras": { "anydown": extras } },
    ]);
    let file = Gltf::cube().with(json!({ "nodes": nodes, "scenes": [{ "nodes": [0, 1] }] }));
    let text = "[[import]]\nfile = 'a.gltf'\nrotation = [0, 90, 0]\ngroups = ['level']
        surface = { tag = 'belt', belt = [2, 0, 0] }";
    let scene = file.load_through(text).unwrap().scene;
    let [belt, ladder] = &scene.solids[..] else {
        panic!("not two solids")
    };
    let in_world = belt.material.placed(&belt.placement.at_time(0.0).pose);
    assert_near(in_world.belt, [0.0, 0.0, -2.0], 1e-5);
    assert_eq!([&belt.tag, &ladder.tag], ["belt", "ladder"]);
    assert!(ladder.material.climbable && ladder.material.belt == Vec3::ZERO);
    assert_eq!(scene.find_groups(["level"]), Ok(belt.groups));
    assert_eq!(scene.find_groups(["level", "vine"]), Ok(ladder.groups));
}

#[test]
fn each_wrong_value_is_named_at_its_line() {
    let many_groups: Vec<String> = (0..32).map(|number| format!("g{number}")).collect();
    let many_groups = format!("groups = {many_groups:?}");
    let touched = [
        ("surface.friction = -1", "`friction` is negative"),
        ("surface.bounce = 1.5", "from 0 to 1"),
        ("surface.bounce = nan", "from 0 to 1"),
        ("surface.belt = [inf, 0, 0]", "`belt` is inf"),
        ("surface.belt = 2", "a list of numbers"),
        ("surface.one_way = [0, 0, 0]", "`one_way` has no length"),
        ("surface.one_way = true", "such as [0, 1, 0]"),
        ("surface.climable = true", "did you mean `climbable`?"),
        ("surface = 'ice'", "a table of keys"),
        ("groups = 'fence'", "a list"),
        ("groups = ['']", "empty"),
        (&many_groups, "`g31` is one group too many"),
    ];
    let source = format!("[[source]]\nname = 'a'\n{BALL}");
    let mut cases = Vec::new();
    for table in [
        &source,
        &format!("[[solid]]\n{BALL}"),
        &format!("[[body]]\n{BALL}"),
    ] {
        cases.extend(touched.map(|(line, words)| (table.clone(), line, words)));
    }
    let fixed_direction = format!("{source}\ndirection = [0, 1, 0]");
    let water = format!("[[water]]\n{BALL}");
    let rail = "[[rail]]\npoints = [[0, 0, 0], [1, 0, 0]]";
    let others: [(&str, _, _); _] = [
        (
            &source,
            "spin_gravity = [0, nan, 0]",
            "`spin_gravity` is NaN",
        ),
        (&fixed_direction, "spin_gravity = [0, 1, 0]", "`direction`"),
        (&water, "density = 0", "`density` is 0"),
        (&water, "current = [0, 0, 1e20]", "`current`"),
        (&water, "parent = 'ship'", "`ship`"),
        (
            "[[water]]",
            "shape = { type = 'sphere', radius = -1 }",
            "`radius`",
        ),
        (rail, "speed = -2", "`speed` is -2"),
        (rail, "radius = -2", "`radius` is negative"),
        ("[[rail]]", "points = [[1, 2, 3], [1, 2, 3]]", "no length"),
        ("[[rail]]", "points = []", "no points"),
    ];
    cases.extend(others.map(|(table, line, words)| (table.to_owned(), line, words)));
    for (table, line, words) in cases {
        let text = format!("{table}\n{line}");
        let problem = parse(&text, Syntax::Toml).expect_err(&text);
        assert_says(&problem, text.lines().count(), &[words]);
    }
}

#[test]
fn the_schema_has_the_keys_of_surfaces_water_and_rails() {
    let schema: Value = serde_json::from_str(&scene_schema()).unwrap();
    let keys_of = |table: &str| &schema["properties"][table]["anyOf"][0]["items"]["properties"];
    for table in ["source", "solid", "body", "import"] {
        let surface = &keys_of(table)["surface"]["anyOf"][0]["properties"];
        assert!(surface["one_way"].is_object() && keys_of(table)["groups"].is_object());
    }
    assert!(keys_of("source")["spin_gravity"].is_object());
    assert!(keys_of("water")["current"].is_object() && keys_of("rail")["speed"].is_object());
}
