//! Surfaces, volumes and moves under prediction, on a link with a round trip of 200 ms.

use anydown::formats::{self, Syntax};
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, ControllerKind, Event, Input, MoveId, Stance};
use hullfall_sim::heist::{GameMode, HeistConfig};
use hullfall_sim::{DASH, tuning};

use super::{FLOOR, link, start_game, world};
use crate::simulated::SimulatedNetwork;
use crate::{ClientEvent, Controls, World};

/// Returns a floor with `more` on it. The player starts at the origin, and faces −Z.
fn scene(more: &str) -> World {
    let floor = "[[solid]]\nshape = { type = 'plane' }\n[[spawn]]\nposition = [0, 0, 0]\nfacing = [0, 0, -1]";
    world(&format!("ambient = [0, -10, 0]\n{floor}\n{more}"))
}

fn block(size: [f32; 3], position: [f32; 3]) -> String {
    format!("shape = {{ type = 'box', size = {size:?} }}\nposition = {position:?}\n")
}

fn abilities(text: &str) -> String {
    let volume = block([40.0, 60.0, 40.0], [0.0, 0.0, -21.0]);
    format!("[[trigger]]\ntag = 'abilities'\ntext = '{text}'\n{volume}")
}

fn forward() -> Input {
    Input::default().moving([0.0, 1.0])
}

/// Plays for three seconds with each controller on foot, with `input` sent every 0.4 s. Fails if
/// there is any prediction error, or if the host's character never `shows` the feature.
#[track_caller]
fn assert_predicted_exactly(world: &World, input: Input, shows: impl Fn(&Character) -> bool) {
    for controller in [ControllerKind::Walker, ControllerKind::Hover] {
        let mut game = start_game(world, link(200), &["A"]);
        game.run_for(1.0);
        game.set_controls(0, Controls::default().change_to(controller));
        game.run_for(0.5);
        let mut has_shown = false;
        let mut max_error = 0.0f32;
        for step in 0..1500 {
            if step % 200 == 0 {
                game.set_controls(0, input);
            }
            game.step();
            has_shown |= shows(&game.host_character(0));
            max_error = max_error.max(game.client(0).stats().last_error);
        }
        let end = game.host_character(0).position;
        assert!(has_shown, "{controller:?} ended at {end}");
        assert!(game.client(0).stats().checks > 90);
        assert!(max_error < 1e-3, "{controller:?} was {max_error} m out");
    }
}

#[test]
fn crouching_under_a_roof_is_predicted_exactly() {
    let roof = scene(&format!(
        "[[solid]]\n{}",
        block([9.0, 1.0, 20.0], [0.0, 1.8, -12.0])
    ));
    assert_predicted_exactly(&roof, forward().hold(Button::Crouch), |me| {
        me.position.z < -5.0
    });
}

#[test]
fn air_jumps_wall_jumps_and_mantles_are_predicted_exactly() {
    // One jump rises 2.8 m.
    let jumping = forward().press(Button::Jump);
    assert_predicted_exactly(&scene(&abilities("air_jumps = 2")), jumping, |me| {
        me.position.y > 5.0
    });
    let wall = |height: f32| {
        format!(
            "[[solid]]\n{}",
            block([9.0, height * 2.0, 30.0], [0.0, 0.0, -18.0])
        )
    };
    let walled = scene(&(wall(30.0) + &abilities("wall_jump_speed = 5")));
    assert_predicted_exactly(&walled, jumping, |me| me.velocity.z > 4.0);
    let ledge = scene(&(wall(3.6) + &abilities("mantle_height = 1.5")));
    assert_predicted_exactly(&ledge, jumping, |me| me.stance == Stance::Mantling);
}

#[test]
fn climbing_swimming_and_rails_are_predicted_exactly() {
    let wall = block([9.0, 6.0, 9.0], [0.0, 0.0, -7.0]);
    let wall = scene(&format!(
        "[[solid]]\nsurface = {{ climbable = true }}\n{wall}"
    ));
    assert_predicted_exactly(&wall, forward(), |me| me.stance == Stance::Climbing);
    let pool = block([9.0, 6.0, 9.0], [0.0, 0.0, -7.0]);
    let pool = scene(&format!("[[water]]\ncurrent = [0.5, 0, 0]\n{pool}"));
    assert_predicted_exactly(&pool, forward(), |me| me.stance == Stance::Swimming);
    let rail = scene("[[rail]]\npoints = [[0, 0.3, -2], [0, 3, -8], [6, 2, -12]]\nspeed = 9");
    assert_predicted_exactly(&rail, forward(), |me| me.stance == Stance::Rail);
}

#[test]
fn a_grind_and_the_ollie_off_it_are_predicted_exactly() {
    let rail = "[[rail]]\npoints = [[0, 0.5, -3], [0, 0.5, -16], [5, 1, -26]]\nsmooth = true\n";
    let world = scene(&(rail.to_owned() + &abilities("grind_on_foot = true")));
    for controller in crate::controls::CONTROLLERS {
        let mut game = start_game(&world, link(200), &["A"]);
        game.run_for(1.0);
        let mut script = vec![Controls::default().change_to(controller); 30];
        for tick in 0..270 {
            script.push(match tick {
                40 | 210 => forward().press(Button::Jump).into(),
                _ => forward().hold(Button::Jump).into(),
            });
        }
        game.client(0).play_script(script);
        let mut distance_ground = 0.0;
        let mut ollie_speed = 0.0;
        let mut last = game.host_character(0);
        for _ in 0..2500 {
            game.step();
            let me = game.host_character(0);
            if last.stance == Stance::Rail {
                distance_ground += me.position.distance(last.position);
                ollie_speed = me.velocity.y;
            }
            last = me;
            let error = game.client(0).stats().last_error;
            assert!(error < 1e-3, "{controller:?} was {error} m out");
        }
        assert!(distance_ground > 6.0, "{controller:?}: {distance_ground}");
        assert!(ollie_speed > 6.0, "{controller:?}: {ollie_speed}");
    }
}

#[test]
fn a_dive_along_a_turning_aim_is_predicted_exactly_within_the_bandwidth() {
    let sea = world(
        "ambient = [0, -10, 0]
        spawn = [{ position = [0, -1.35, 0], facing = [0, 0, -1] }]
        water = [{ shape = { type = 'box', size = [90, 60, 90] }, position = [0, -30, 0] }]",
    );
    let mut game = start_game(&sea, link(200), &["A"]);
    game.run_for(1.0);
    let bytes_before = game.client(0).stats().bytes_sent;
    let seconds = 4.0;
    for step in 0..2000 {
        // The aim stays 30° below level, and circles as a mouse would turn it.
        let level = Quat::from_rotation_y(step as f32 * 1e-4) * Vec3::NEG_Z;
        let aim = level * 0.75f32.sqrt() + Vec3::NEG_Y * 0.5;
        game.set_controls(0, forward().heading(level).aiming(aim));
        game.step();
        assert!(game.client(0).stats().last_error < 1e-3);
    }
    let sinking_speed = -game.host_character(0).velocity.y;
    let expected = tuning::player().swim_speed * 0.5;
    assert!((sinking_speed - expected).abs() < 0.03, "{sinking_speed}");
    let kbit = (game.client(0).stats().bytes_sent - bytes_before) as f64 * 0.008 / seconds;
    assert!(kbit < 80.0, "{kbit} kbit/s");
}

#[test]
fn each_kind_of_surface_is_predicted_exactly() {
    let slab = |height: f32, surface: &str| {
        let slab = block([40.0, 0.1, 40.0], [0.0, height, -21.0]);
        scene(&format!("[[solid]]\nsurface = {{ {surface} }}\n{slab}"))
    };
    let jumping = forward().press(Button::Jump);
    assert_predicted_exactly(&slab(0.0, "belt = [2, 0, 0]"), forward(), |me| {
        me.position.x > 3.0
    });
    let is_sliding = |me: &Character| me.velocity.x.abs() < 3.0 && me.position.z < -9.0;
    let turning = forward().turning(30.0);
    assert_predicted_exactly(&slab(0.0, "friction = 0.05"), turning, is_sliding);
    let is_rebounding = |me: &Character| me.position.z < -9.0 && me.velocity.y > 4.0;
    assert_predicted_exactly(&slab(0.0, "bounce = 0.8"), jumping, is_rebounding);
    let has_jumped_from_top = |me: &Character| me.position.y > 4.0;
    assert_predicted_exactly(
        &slab(2.0, "one_way = [0, 1, 0]"),
        jumping,
        has_jumped_from_top,
    );
}

#[test]
fn groups_the_dash_root_motion_and_facing_are_predicted_exactly() {
    let wall = block([9.0, 6.0, 1.0], [0.0, 0.0, -4.0]);
    let ghost = format!(
        "[[solid]]\ngroups = ['ghost']\n{wall}{}",
        abilities("ignores = [\"ghost\"]")
    );
    assert_predicted_exactly(&scene(&ghost), forward(), |me| me.position.z < -6.0);
    let dashing = forward().press(Button::Transfer);
    assert_predicted_exactly(&scene(&abilities("dash = true")), dashing, |me| {
        me.moves.is_active(DASH)
    });
    let clip = scene(&abilities("root_motion = true"));
    assert_predicted_exactly(&clip, forward(), |me| me.velocity.x.abs() > 2.0);
    let diagonal = Input::default().moving([0.6, 0.8]);
    let facing = scene(&abilities("face = \"movement\""));
    assert_predicted_exactly(&facing, diagonal, |me| me.facing.x > 0.55);
}

#[test]
fn a_jump_in_spin_gravity_is_predicted_exactly() {
    let drum = world(
        "spawn = [{ position = [0, 0, 20] }]
        [[source]]
        name = 'drum'
        shape = { type = 'cylinder', radius = 20, height = 100 }
        inside = true
        spin_gravity = [0, 40, 0]",
    );
    assert_predicted_exactly(&drum, Input::default().press(Button::Jump), |me| {
        me.position.x > 1.0
    });
}

#[test]
fn a_trigger_is_reported_once_and_before_the_host_knows() {
    let hoop = block([4.0, 4.0, 0.1], [0.0, 0.0, -3.0]);
    let mut game = start_game(
        &scene(&format!("[[trigger]]\ntag = 'chime'\n{hoop}")),
        link(200),
        &["A"],
    );
    game.run_for(1.0);
    game.set_controls(0, forward());
    let mut host_positions = Vec::new();
    for _ in 0..1000 {
        game.step();
        for event in game.client(0).take_events() {
            if matches!(event, ClientEvent::Movement(Event::Entered { .. })) {
                host_positions.push(game.host_character(0).position.z);
            }
        }
    }
    assert_eq!(host_positions.len(), 1);
    assert!(host_positions[0] > -2.4, "{host_positions:?}");
}

fn first_player_as_seen_by_second(game: &mut SimulatedNetwork) -> (Stance, Option<MoveId>) {
    let view = game.frame(1).unwrap().later;
    (
        view.players[1].actor.character.stance,
        view.players[1].posed_move,
    )
}

#[test]
fn a_teammate_is_seen_to_crouch_and_to_swim() {
    let pool = format!("[[water]]\n{}", block([9.0, 6.0, 30.0], [0.0, 0.0, -18.0]));
    let mut game = start_game(&scene(&pool), link(100), &["A", "B"]);
    game.set_controls(0, Input::default().hold(Button::Crouch));
    game.run_for(0.5);
    let crouching = (Stance::Grounded, Some(MoveId::Crouch));
    assert_eq!(first_player_as_seen_by_second(&mut game), crouching);
    game.set_controls(0, forward());
    game.run_for(2.0);
    assert_eq!(
        first_player_as_seen_by_second(&mut game),
        (Stance::Swimming, None)
    );
}

#[test]
fn a_heist_has_no_crouch() {
    let config = HeistConfig {
        seed: 1,
        spheres: 1,
        radius: 200,
        mode: GameMode::Tutorial,
    };
    let mut game = start_game(&World::heist(config).unwrap(), link(50), &["A"]);
    game.wait_until(|game| game.predicted_character(0).is_some());
    game.set_controls(0, Input::default().hold(Button::Crouch));
    game.run_for(0.5);
    for character in [game.host_character(0), game.predicted_character(0).unwrap()] {
        assert!(!character.moves.is_active(MoveId::Crouch));
    }
}

#[test]
fn bad_abilities_are_refused_at_their_line() {
    for (text, cause) in [
        ("air_jump = 1", "unknown field `air_jump`"),
        ("mantle_height = -1", "mantle_height"),
        ("ignores = [\"nothing\"]", "`nothing`"),
        ("dash = 3", "boolean"),
        ("air_jumps =", "cannot be used"),
    ] {
        let file = format!("{FLOOR}[[marker]]\ntag = 'abilities'\ntext = '{text}'");
        let problem = World::from_loaded(formats::parse(&file, Syntax::Toml).unwrap()).unwrap_err();
        assert_eq!(problem.line(), Some(6), "{problem}");
        assert!(problem.cause().contains(cause), "{problem}");
    }
}

#[test]
fn a_reload_takes_away_the_old_scenes_abilities() {
    let marker = "[[marker]]\ntag = 'abilities'\ntext = 'walk_speed = 2'";
    let mut game = start_game(&scene(marker), link(0), &["A"]);
    for (next, speed) in [(None, 2.0), (Some(scene("")), 6.0)] {
        if let Some(next) = next {
            game.client(0).cache_world(next.clone());
            game.server.host.reload(next);
            game.run_for(1.0);
        }
        game.set_controls(0, forward());
        game.run_for(1.0);
        let velocity = game.host_character(0).velocity;
        assert!(velocity.distance(Vec3::NEG_Z * speed) < 0.01, "{velocity}");
    }
}
