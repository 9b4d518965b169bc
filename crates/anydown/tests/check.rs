//! Each fault in a level that has it, and not in the level once its fix is made.

mod support;

use anydown::check::{Check, Finding};
use anydown::glam::Vec3;
use anydown::nav::Agent;
use anydown::scene::Fault;
use anydown::{Level, Pose};

use crate::support::{assert_near, moved, scene, world_turns};

const HOME: &str =
    "[[source]]\nname = 'home'\nshape = { type = 'sphere', radius = 8 }\nstrength = 10\n";
const FLOOR: &str = "[[solid]]\nname = 'floor'\nshape = { type = 'box', size = [20, 1, 20] }\nposition = [0, -0.5, 0]\n";

/// Those of this kind, in a turned world, as if it had not been.
fn found_by(check: &Check, kind: Fault, text: &str) -> Vec<Finding> {
    let turn = Pose::new(Vec3::ZERO, world_turns().last().unwrap());
    let mut scene = scene(text);
    scene
        .spawns
        .iter_mut()
        .for_each(|spawn| spawn.position = turn.to_world(spawn.position));
    scene
        .markers
        .iter_mut()
        .for_each(|marker| marker.placement.pose = turn.then(&marker.placement.pose));
    scene
        .allowed_faults
        .iter_mut()
        .for_each(|allowed| allowed.position = turn.to_world(allowed.position));
    let mut findings = check.run(&Level::new(moved(scene, turn)).unwrap()).unwrap();
    findings.retain(|finding| finding.kind == kind);
    findings
        .iter_mut()
        .for_each(|finding| finding.position = turn.to_local(finding.position));
    findings
}

/// The one finding in `faulty`, which is gone once `fix.0` in it is changed to `fix.1`.
#[track_caller]
fn only(kind: Fault, faulty: &str, fix: (&str, &str)) -> Finding {
    let found = |text: &str| found_by(&Check::default(), kind, text);
    assert_eq!(found(&faulty.replace(fix.0, fix.1)), []);
    let [finding] = found(faulty).try_into().unwrap();
    finding
}

#[test]
fn the_built_in_scenes_and_a_plain_planet_are_clean() {
    let built_in =
        anydown::formats::built_in_names().map(|name| anydown::formats::load(name).unwrap().scene);
    for scene in built_in.chain([scene(HOME), scene(&format!("{HOME}inside = true"))]) {
        assert_eq!(
            Check::default().run(&Level::new(scene).unwrap()).unwrap(),
            []
        );
    }
}

#[test]
fn ground_out_of_reach_is_one_finding_unless_it_is_allowed() {
    let text = format!(
        "{HOME}above = [{{ until = 5, falloff = 'constant' }}]\n[[solid]]\nshape = {{ type = 'sphere', radius = 3 }}\nposition = [30, 0, 0]\n"
    );
    let finding = only(Fault::NoGravity, &text, ("until = 5", "until = 50"));
    assert_near(finding.position, [30.0, 0.0, 0.0], 3.01);
    assert!(finding.points > 100 && finding.radius > 5.5);
    let allowed = |radius: f32| {
        format!(
            "{text}[[allow]]\nkind = 'no_gravity'\nposition = [33, 0, 0]\nradius = {radius}\nreason = 'scenery'"
        )
    };
    assert_eq!(
        [3.0, 7.0]
            .map(|radius| found_by(&Check::default(), Fault::NoGravity, &allowed(radius)).len()),
        [1, 0]
    );
}

#[test]
fn a_jump_is_lost_just_where_it_rises_past_the_last_layer() {
    // The foot begins 0.35 m up, and 5 m/s against 10 m/s² adds 1.25 m.
    only(
        Fault::LostJump,
        &format!("{HOME}above = [{{ until = 1.45, falloff = 'constant' }}]"),
        ("1.45", "1.7"),
    );
}

#[test]
fn a_source_with_no_ground_is_a_trap_and_the_balance_between_two_planets_is_not() {
    let text = format!(
        "{HOME}[[source]]\nname = 'ghost'\nshape = {{ type = 'sphere', radius = 4 }}\nposition = [25, 3, 0]\nsolid = false"
    );
    assert_near(
        only(Fault::Trap, &text, ("solid = false", "")).position,
        [25.0, 3.0, 0.0],
        0.2,
    );
}

#[test]
fn an_area_with_no_fade_is_a_step_at_its_edge() {
    for (kind, pull) in [
        (
            Fault::DirectionStep,
            "direction = [1, -1.2, 0]\nstrength = 10",
        ),
        (Fault::StrengthStep, "strength = 4"),
    ] {
        let text = format!(
            "ambient = [0, -10, 0]\n{FLOOR}[[source]]\nname = 'odd'\nshape = {{ type = 'plane' }}\nsolid = false\narea_only = true\n{pull}\n\
             [[area]]\nshape = {{ type = 'box', size = [40, 40, 40] }}\nposition = [23, 0, 0]\nsources = ['odd']\nfade = 0"
        );
        let finding = only(kind, &text, ("fade = 0", "fade = 2"));
        assert!(
            (finding.position.x - 3.0).abs() < 0.02 && finding.message.contains("`odd`"),
            "{finding:?}"
        );
    }
}

#[test]
fn two_tiers_that_add_are_stacked() {
    let text = format!(
        "{HOME}[[source]]\nname = 'twin'\nshape = {{ type = 'sphere', radius = 7 }}\nstrength = 6\ntier = 1\nmerge = 'add'"
    );
    assert!(
        only(Fault::Stacked, &text, ("'add'", "'defer'"))
            .message
            .contains("add up to 16.0")
    );
}

#[test]
fn a_planet_in_a_strong_wind_is_slanted_and_so_is_a_floor_under_a_leaning_ambient() {
    let wind = format!(
        "{HOME}[[source]]\nname = 'wind'\nshape = {{ type = 'plane' }}\nsolid = false\ntier = 1\nstrength = 8.66"
    );
    // A wind of sin 60° times the pull turns it by at most 60°.
    let finding = only(Fault::Slanted, &wind, ("8.66", "6.5"));
    assert!(
        (57..=61).any(|degrees| finding.message.contains(&format!("leans {degrees}°"))),
        "{finding:?}"
    );
    only(
        Fault::Slanted,
        "ambient = [10, -6, 0]\nsolid = [{ shape = { type = 'plane' } }]",
        ("-6", "-11"),
    );
}

#[test]
fn a_source_inside_another_never_wins() {
    let text = format!(
        "{HOME}[[source]]\nname = 'seed'\nshape = {{ type = 'sphere', radius = 1 }}\nposition = [2, 0, 0]"
    );
    assert!(
        only(Fault::NeverWins, &text, ("[2,", "[12,"))
            .message
            .contains("`seed`")
    );
}

#[test]
fn a_spawn_under_the_ground_is_buried() {
    for depth in ["[0, 7.5, 0]", "[0, 0, 0]"] {
        only(
            Fault::BuriedSpawn,
            &format!("{HOME}[[spawn]]\nposition = {depth}"),
            (depth, "[0, 7.98, 0]"),
        );
    }
}

#[test]
fn a_socket_on_a_tower_is_out_of_a_walkers_reach_and_not_a_shifters() {
    let text = format!(
        "ambient = [0, -10, 0]\n{FLOOR}[[solid]]\nshape = {{ type = 'box', size = [4, 8, 4] }}\nposition = [5, 4, 5]\n\
         [[spawn]]\nposition = [-5, 0, 0]\n[[spawn]]\nposition = [0, 0, -8]\n[[marker]]\ntag = 'loot'\nposition = [5, 8, 5]"
    );
    let [walker, shifter] = [Agent::walker(), Agent::shifter()].map(|agent| {
        let mut check = Check::default();
        check.agent = Some(agent);
        found_by(&check, Fault::Unreachable, &text)
    });
    assert_eq!((walker.len(), shifter), (1, Vec::new()));
    assert_near(walker[0].position, [5.0, 8.0, 5.0], 1e-3);
}

#[test]
fn a_small_planet_in_a_large_level_is_checked() {
    // The spacing is 11 m for the giant's 24 km², and the pebble has 13 m² of ground.
    let giant = "[[source]]\nname = 'giant'\nshape = { type = 'sphere', radius = 1400 }\nabove = [{ until = 50, falloff = 'constant' }]\n";
    let pebble = "[[source]]\nname = 'pebble'\nshape = { type = 'sphere', radius = 1 }\nposition = [0, 1600, 0]\nabove = [{ until = 0.6, falloff = 'constant' }]\n";
    // A jump of 5 m/s rises 1.27 m against 9.81 m/s², and so leaves the pebble's pull.
    let [finding] = found_by(
        &Check::default(),
        Fault::LostJump,
        &format!("{giant}{pebble}"),
    )
    .try_into()
    .unwrap();
    assert!(finding.message.contains("`pebble`"), "{}", finding.message);
}

#[test]
fn a_spinning_habitat_has_no_faults() {
    let drum = "[[source]]\nname = 'drum'\ninside = true\nspin_gravity = [0, 25.379, 0]
        shape = { type = 'cylinder', radius = 50, height = 40 }";
    let findings = Check::default().run(&Level::new(scene(drum)).unwrap());
    assert!(findings.as_ref().unwrap().is_empty(), "{findings:?}");
}

#[test]
fn a_link_that_ends_in_the_air_is_unreachable() {
    let text = "ambient = [0, -10, 0]\n[[solid]]\nshape = { type = 'box', size = [20, 2, 20] }\nposition = [0, -1, 0]
        [[nav_link]]\nfrom = [-5, 0, 0]\nto = [5, 3, 0]\nkind = 'custom'";
    let mut check = Check::default();
    check.agent = Some(Agent::walker());
    let [finding] = found_by(&check, Fault::Unreachable, text)
        .try_into()
        .unwrap();
    assert_near(finding.position, [5.0, 3.0, 0.0], 1e-3);
}
