//! The keys for navigation areas and links.

use anydown::formats::{Syntax, parse, scene_schema};
use anydown::scene::NavLinkKind;
use anydown::space::FrameId;
use anydown::{Level, Pose};
use serde_json::{Value, json};

use crate::folder::assert_says;
use crate::support::{assert_near, scene};

const AREA: &str = "[[nav_area]]\nname = 'mud'\nshape = { type = 'sphere', radius = 1 }";
const LINK: &str = "[[nav_link]]\nfrom = [0, 0, 0]\nto = [1, 0, 0]";

#[test]
fn an_area_is_free_costly_or_blocked() {
    let areas = scene(&format!(
        "{AREA}\n{AREA}\ncost = 3\n{AREA}\ncost = inf\n{AREA}\ncost = 3\nblocked = true"
    ))
    .nav_areas;
    let costs = Vec::from_iter(areas.iter().map(|area| area.cost));
    assert_eq!(costs, [1.0, 3.0, f32::INFINITY, f32::INFINITY]);
}

#[test]
fn a_link_is_walked_one_way_by_default() {
    let link = &scene(LINK).nav_links[0];
    assert_eq!(link.kind, NavLinkKind::Walk);
    assert!(!link.both_ways && link.cost.is_none() && link.name.is_empty());
}

#[test]
fn areas_and_links_move_with_their_frame() {
    let text = json!({
        "frame": [{ "name": "ship", "rotation": [0, 90, 0] }],
        "nav_area": [{ "name": "fire", "shape": "plane", "parent": "ship", "position": [2, 0, 0], "blocked": true }],
        "nav_link": [{ "name": "hatch", "from": [1, 0, 0], "to": [1, 3, 0], "parent": "ship", "kind": "climb", "both_ways": true, "cost": 4 }],
    });
    let mut level = Level::new(parse(&text.to_string(), Syntax::Json).unwrap().scene).unwrap();
    let link = &level.scene.nav_links[0];
    assert_eq!(link.kind, NavLinkKind::Climb);
    assert!(link.both_ways && link.cost == Some(4.0) && link.name == "hatch");
    assert_near(link.ends(0.0)[1], [0.0, 3.0, -1.0], 1e-5);

    let ship = FrameId::named("ship");
    level
        .move_frame_to(ship, Pose::at([0.0, 10.0, 0.0]), 0.0..1.0)
        .unwrap();
    assert_near(
        level.scene.nav_links[0].ends(1.0)[0],
        [1.0, 10.0, 0.0],
        1e-4,
    );
    let area = level.scene.nav_areas[0].placement.at_time(1.0).pose;
    assert_near(area.position, [2.0, 10.0, 0.0], 1e-4);
}

#[test]
fn each_wrong_value_is_named_at_its_line() {
    let half_link = "[[nav_link]]\nfrom = [0, 0, 0]";
    let cases = [
        (AREA, "cost = 0.5", "`cost` is 0.5"),
        (AREA, "cost = nan", "`cost` is NaN"),
        (AREA, "cost = -inf", "`cost` is -inf"),
        (AREA, "blocked = true\ncost = 0", "`cost` is 0"),
        (AREA, "parent = 'ship'", "`ship`"),
        ("[[nav_area]]\nshape = 'plane'", "name = ''", "`name`"),
        (
            "[[nav_area]]\nname = 'mud'",
            "shape = { type = 'sphere', radius = -1 }",
            "`radius`",
        ),
        (LINK, "cost = -1", "`cost` is negative"),
        (LINK, "cost = inf", "`cost` is inf"),
        (LINK, "kind = 'jupm'", "did you mean `jump`?"),
        (LINK, "both_way = true", "did you mean `both_ways`?"),
        (half_link, "to = [0, 0, 0]", "the same point"),
        (half_link, "to = [0, nan, 0]", "`to` is NaN"),
        (
            half_link,
            "to = [0, 1e6, 0]",
            "`to` is 1000000 m from the origin",
        ),
    ];
    for (table, line, words) in cases {
        let text = format!("{table}\n{line}");
        let problem = parse(&text, Syntax::Toml).expect_err(&text);
        assert_says(&problem, text.lines().count(), &[words]);
    }
}

#[test]
fn each_kind_of_link_in_the_schema_loads() {
    let schema: Value = serde_json::from_str(&scene_schema()).unwrap();
    let link = &schema["properties"]["nav_link"]["anyOf"][0]["items"];
    assert_eq!(link["required"], json!(["from", "to"]));
    let kinds = link["properties"]["kind"]["anyOf"][0]["enum"]
        .as_array()
        .unwrap();
    assert_eq!(kinds.len(), 5);
    for kind in kinds {
        let loaded = scene(&format!("{LINK}\nkind = {kind}")).nav_links[0].kind;
        assert_eq!(&json!(loaded), kind);
    }
}
