//! The rules that the worked cases leave out, each with values worked by hand.

use anydown::glam::Vec3;
use anydown::{Field, Query};

use crate::support::{assert_about, assert_near, degrees, scene};

fn ball(keys: &str) -> Field {
    let text = format!(
        "[[source]]\nname = 'ball'\nshape = {{ type = 'sphere', radius = 10 }}\nstrength = 10\n{keys}"
    );
    scene(&text).field().unwrap()
}

fn down_at(field: &Field, radius: f32) -> f32 {
    -field.gravity([0.0, radius, 0.0], 0.0).y
}

#[test]
fn layers_begin_where_the_last_one_ended() {
    let field = ball(
        "above = [{ until = 10, falloff = 'inverse' }, { until = 20, falloff = 'constant', factor = 0.5 }, { until = 50, falloff = 'inverse_square' }]",
    );
    for (radius, pull) in [
        (15.0, 10.0 / 1.5),
        (25.0, 2.5),
        (60.0, 2.5 / 4.0),
        (60.1, 0.0),
    ] {
        assert_about(down_at(&field, radius), pull, 1e-4);
    }
}

#[test]
fn a_pull_that_reaches_zero_stays_there_and_one_that_grows_is_capped() {
    let field = ball(
        "above = [{ until = 20, falloff = 'linear' }, { falloff = 'constant', factor = 9 }]\nbelow = [{ falloff = 'inverse', factor = 2 }]",
    );
    for (radius, pull) in [
        (25.0, 0.0),
        (40.0, 0.0),
        (7.5, 20.0),
        (5.01, 1000.0),
        (2.0, 1000.0),
    ] {
        assert_about(down_at(&field, radius), pull, 1e-2);
    }
}

#[test]
fn a_negative_strength_repels_and_bounds_fade() {
    let field = ball(
        "bounds = { shape = { type = 'box', size = [40, 40, 40] }, position = [0, 5, 0], fade = 4 }",
    );
    for (radius, pull) in [(20.0, 10.0), (24.0, 2.5), (25.5, 0.0)] {
        assert_about(down_at(&field, radius), pull, 1e-4);
    }
    let field = scene("[[source]]\nname = 'a'\nshape = { type = 'plane' }\nstrength = -4")
        .field()
        .unwrap();
    assert_near(field.gravity([3.0, 9.0, 1.0], 0.0), Vec3::Y * 4.0, 1e-6);
}

#[test]
fn a_source_with_channels_acts_only_on_queries_that_name_one() {
    let field = ball(
        "[[source]]\nname = 'magnet'\nshape = { type = 'sphere', radius = 0 }\nposition = [3, 20, 0]\nchannels = ['loot']\nstrength = 7",
    );
    for (channel, pull) in [
        (None, Vec3::Y * -10.0),
        (Some("crew"), Vec3::Y * -10.0),
        (Some("loot"), Vec3::X * 7.0),
    ] {
        assert_near(
            field
                .sample(Query::new([0.0, 20.0, 0.0], 0.0).channel(channel))
                .gravity,
            pull,
            1e-5,
        );
    }
}

#[test]
fn the_three_ways_to_combine() {
    // From (0, 20, 0): 10 m above the ball, and 5 m from a wall that pulls at 5.
    let wall = "[[source]]\nname = 'wall'\nshape = { type = 'plane' }\nrotation = [0, 0, 90]\nposition = [5, 0, 0]\nstrength = 5";
    let weighted = Vec3::new(4.0 * 5.0, -10.0, 0.0).normalize() * (4.0 * 5.0 + 10.0) / 5.0;
    let blended = (Vec3::X * 5.0 + Vec3::Y * -10.0 * 0.25) / 1.25;
    let cases = [
        ("blend = 1", Vec3::X * 5.0),
        ("blend = 10", blended),
        ("combine = 'sum'", Vec3::new(5.0, -10.0, 0.0)),
        ("combine = 'weighted'", weighted),
    ];
    for (keys, pull) in cases {
        assert_near(
            ball(&format!("{wall}\n[[tier]]\n{keys}")).gravity([0.0, 20.0, 0.0], 0.0),
            pull,
            1e-4,
        );
    }
    assert_near(
        ball(&format!("{wall}\n[[tier]]\nblend = 0")).gravity([0.0, 15.0, 0.0], 0.0),
        [2.5, -5.0, 0.0],
        1e-4,
    );
}

#[test]
fn motion_is_a_function_of_time() {
    let toward = |keys: &str, time: f64| ball(keys).gravity([0.0, 0.0, 0.0], time) / 10.0;
    assert_near(
        toward(
            "position = [30, 0, 0]\nmotion = { velocity = [0, 20, 0] }",
            2.0,
        ),
        [0.6, 0.8, 0.0],
        1e-5,
    );
    assert_near(
        toward(
            "position = [30, 0, 0]\nmotion = { orbit = { period = 8 } }",
            2.0 + 8e6,
        ),
        Vec3::NEG_Z,
        1e-5,
    );
    assert_near(
        toward(
            "position = [30, 0, 0]\nmotion = { shuttle = { offset = [0, 0, 80], period = 4 } }",
            1.0,
        ),
        [0.6, 0.0, 0.8],
        1e-5,
    );
    assert_near(
        toward("direction = [1, 0, 0]\nmotion = { spin = [0, 0, 45] }", 2.0),
        Vec3::Y,
        1e-5,
    );
    let wreck = "position = [30, 0, 0]\nparent = 'wreck'\n[[frame]]\nname = 'wreck'\nposition = [40, 0, 0]\nmotion = { spin = [0, 0, 90] }";
    assert_near(toward(wreck, 1.0), [0.8, 0.6, 0.0], 1e-5);
}

#[test]
fn smoothing_turns_a_corner_gradually_and_leaves_open_floor_alone() {
    let room = scene(
        "[[source]]\nname = 'room'\nshape = { type = 'box', size = [20, 20, 20] }\ninside = true\nsmoothing = 2\nstrength = 10",
    );
    let field = room.field().unwrap();
    let pulls: Vec<Vec3> = (0..=100)
        .map(|i| field.gravity([i as f32 * 0.097, -9.7, 0.0], 0.0))
        .collect();
    assert_near(pulls[50], Vec3::Y * -10.0, 1e-4);
    assert!(degrees(pulls[100], Vec3::new(1.0, -1.0, 0.0)) < 6.0);
    assert!(pulls.windows(2).all(|pair| degrees(pair[0], pair[1]) < 5.0));
}

#[test]
fn an_explanation_names_the_area_the_layer_and_the_share() {
    let field = ball(
        "above = [{ until = 3, falloff = 'constant' }, { falloff = 'linear', drag = 0.5 }]\n[[area]]\nname = 'zone'\nshape = { type = 'sphere', radius = 16 }\nsources = ['ball']\nfade = 4",
    );
    let query = Query::new([0.0, 15.0, 0.0], 0.0);
    let found = field.explain(query);
    assert_eq!(
        found
            .areas
            .iter()
            .map(|(area, share)| (area.name.as_str(), *share))
            .collect::<Vec<_>>(),
        [("zone", 0.25)]
    );
    let parts = found
        .contributions
        .iter()
        .map(|part| (part.area.is_some(), part.layer, part.height, part.share));
    assert_eq!(
        parts.collect::<Vec<_>>(),
        [(false, 1, 5.0, 0.75), (true, 1, 5.0, 0.25)]
    );
    assert_eq!(
        (field.sample(query).drag, field.sample(query).source),
        (0.5, field.find("ball"))
    );
}
