//! A soak test: plays a level with seeded random input, and watches for what must never happen.
//!
//! The faults are a value that is not finite, tunnelling through the ground, and being stuck.

use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Event, Input, Power, Stance};
use anydown::{Groups, Level};
use anydown_rapier::Actor;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::geometry::{body_center, has_line_of_sight, raycast_between};
use crate::tuning::{self, DT};
use crate::{Arena, Command, CommandKind, Game, GameEvent, PlayerId};

const PLAYER: PlayerId = PlayerId::FIRST;

/// Ticks between teleports to a random marker, which spread the play over the whole level.
const TELEPORT_INTERVAL: u64 = 1500;
const CONTROLLERS: [ControllerKind; 3] = [
    ControllerKind::Walker,
    ControllerKind::Hover,
    ControllerKind::Skater,
];
/// The chance in each tick of a change of controller.
const CONTROLLER_CHANGE_CHANCE: f64 = 0.002;
/// The chance in each tick of a new input.
const INPUT_CHANGE_CHANCE: f64 = 0.04;
/// The chance that a new input runs forward at full speed.
const RUN_CHANCE: f64 = 0.75;
/// The chance that a new input presses each button that is not a power's.
const BUTTON_CHANCES: [(Button, f64); 5] = [
    (Button::Jump, 0.25),
    (Button::Sprint, 0.4),
    (Button::Dodge, 0.1),
    (Button::Transfer, 0.2),
    (Button::ResetGravity, 0.15),
];
/// The chance that a new input presses each power's button.
const POWER_CHANCE: f64 = 0.04;

/// Ticks between checks for being stuck, and the length of each attempt to escape.
const STUCK_TICKS: u64 = 300;
/// Metres that a player must move in that time not to count as stuck.
const STUCK_DISTANCE: f32 = 1.0;
/// Ticks between jumps in an attempt to escape.
const ESCAPE_JUMP_INTERVAL: u64 = 60;
/// Metres off a surface at which a way round a corner is looked for.
const DETOUR_CLEARANCE: f32 = 0.3;
/// Metres along each axis by which that point is varied.
const DETOUR_SPREAD: f32 = 0.5;

/// The result of a soak.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// A description of each thing that went wrong, with its tick.
    pub faults: Vec<String>,
    /// The metres that the player travelled.
    pub metres: f64,
    /// The number of times that a power was used.
    pub powers: u64,
    /// The number of times that the player was knocked down.
    pub falls: u64,
    /// The number of times that the player respawned.
    pub respawns: u64,
}

fn player(game: &Game) -> &Actor {
    game.player(PLAYER).expect("the player never leaves")
}

fn step(game: &mut Game, commands: impl IntoIterator<Item = CommandKind>) {
    let commands = Vec::from_iter(commands.into_iter().map(|kind| Command {
        tick: game.tick(),
        player: PLAYER,
        kind,
    }));
    game.step(&commands);
}

fn random_input(rng: &mut Pcg64) -> Input {
    let aim = Vec3::from_array(std::array::from_fn(|_| rng.random_range(-1.0..1.0)));
    let forward = if rng.random_bool(RUN_CHANCE) {
        1.0
    } else {
        rng.random_range(-1.0..0.3)
    };
    let right = rng.random_range(-0.7..0.7);
    let turn_rate = rng.random_range(-120.0..120.0);
    let mut input = Input::default()
        .moving([right, forward])
        .turning(turn_rate)
        .aiming(aim);
    for (button, chance) in BUTTON_CHANCES {
        if rng.random_bool(chance) {
            input = input.press(button);
        }
    }
    for power in Power::ALL.iter() {
        if rng.random_bool(POWER_CHANCE) {
            input = input.press(power.button());
        }
    }
    input
}

fn random_commands(game: &Game, rng: &mut Pcg64) -> Vec<CommandKind> {
    let mut commands = Vec::new();
    let markers = &game.level().scene.markers;
    if (game.tick() + 1).is_multiple_of(TELEPORT_INTERVAL) && !markers.is_empty() {
        let position = markers[rng.random_range(0..markers.len())].position(game.time());
        let character = Character::new(position, Vec3::X);
        let state = Box::new((character, tuning::player()));
        commands.push(CommandKind::SetCharacter(state));
    }
    if rng.random_bool(CONTROLLER_CHANGE_CHANCE) {
        let controller = CONTROLLERS[rng.random_range(0..CONTROLLERS.len())];
        commands.push(CommandKind::SetController(controller));
    }
    if rng.random_bool(INPUT_CHANGE_CHANCE) {
        commands.push(CommandKind::Input(random_input(rng)));
    }
    commands
}

fn is_finite(game: &Game) -> bool {
    let character = player(game).character;
    let character_vectors = [
        character.position,
        character.velocity,
        character.up,
        character.facing,
        character.gravity,
    ];
    let bodies = game.physics().bodies();
    bodies
        .map(|body| body.pose.position + body.velocity)
        .chain(character_vectors)
        .all(Vec3::is_finite)
}

/// Returns whether a move passed through the ground, as seen from that ground.
fn has_tunnelled(level: &Level, from: Vec3, to: Vec3, time: f64) -> bool {
    let Some(hit) = raycast_between(level, from, to, time) else {
        return false;
    };
    // A character passes through a one-way platform, and may ignore a group.
    if hit.material.one_way.is_some() || hit.groups != Groups::NONE {
        return false;
    }
    let is_clear = |start: Vec3, end: Vec3| has_line_of_sight(level, start, end, time);
    let carried_from = from + hit.velocity * DT as f32;
    if is_clear(carried_from, to) {
        return false;
    }
    // A fast move that rounds a corner cuts it, so only ground with no way round it counts.
    let detour = hit.point + hit.normal * DETOUR_CLEARANCE;
    let has_way_round = Vec3::AXES
        .into_iter()
        .flat_map(|axis| [axis, -axis])
        .map(|direction| detour + direction * DETOUR_SPREAD)
        .chain([detour])
        .any(|via| is_clear(carried_from, via) && is_clear(via, to));
    !has_way_round
}

/// Returns whether the player cannot get away by resetting gravity and then running and jumping, in any
/// of eight directions.
fn is_stuck(game: &Game) -> bool {
    !(0..8).any(|octant| can_escape(game.clone(), octant as f32 * std::f32::consts::FRAC_PI_4))
}

fn can_escape(mut game: Game, angle: f32) -> bool {
    let start = player(&game).character.position;
    for tick in 0..STUCK_TICKS {
        let mut input = Input::default()
            .moving(angle.sin_cos())
            .hold(Button::Jump)
            .press(Button::ResetGravity);
        if tick.is_multiple_of(ESCAPE_JUMP_INTERVAL) {
            input = input.press(Button::Jump);
        }
        step(&mut game, [CommandKind::Input(input)]);
        let is_still_there = player(&game).character.position.distance(start) < STUCK_DISTANCE;
        if !is_still_there {
            return true;
        }
    }
    false
}

fn describe_fault(tick: u64, fault: &str, before: &Character, actor: &Actor) -> String {
    let describe = |character: &Character| (character.stance, body_center(character));
    format!(
        "tick {tick}: {fault}: {:?} with {:?}, from {:?} to {:?}",
        actor.controller(),
        actor.character.powers.active(),
        describe(before),
        describe(&actor.character),
    )
}

/// Plays `ticks` ticks of random input, powers and changes of controller.
pub fn run(level: Arc<Level>, seed: u64, ticks: u64) -> Report {
    let mut game = Game::solo(Arena::new(level));
    let mut rng = Pcg64::seed_from_u64(seed);
    let mut report = Report::default();
    let mut last_checked_position = Vec3::INFINITY;
    // A new character's first tick moves it out of any wall, so that move is not judged.
    let mut has_just_spawned = true;
    for tick in 0..ticks {
        let before = player(&game).character;
        let commands = random_commands(&game, &mut rng);
        let is_teleport = |command| matches!(command, &CommandKind::SetCharacter(_));
        has_just_spawned |= commands.iter().any(is_teleport);
        step(&mut game, commands);

        let actor = player(&game);
        let after = actor.character;
        let respawn = GameEvent::Respawned { player: PLAYER };
        let has_respawned = game.events().contains(&respawn);
        let is_continuous = !has_just_spawned && !has_respawned;
        has_just_spawned = has_respawned;

        let from = body_center(&before);
        let to = body_center(&after);
        let fault = if !is_finite(&game) {
            Some("not a number")
        } else if is_continuous && has_tunnelled(game.level(), from, to, game.time()) {
            Some("went through the ground")
        } else if tick.is_multiple_of(STUCK_TICKS) {
            let distance = last_checked_position.distance(after.position);
            last_checked_position = after.position;
            (distance < STUCK_DISTANCE && is_stuck(&game)).then_some("stuck")
        } else {
            None
        };
        if let Some(fault) = fault {
            let description = describe_fault(tick, fault, &before, actor);
            report.faults.push(description);
        }

        if is_continuous {
            report.metres += f64::from(before.position.distance(after.position));
        }
        for event in actor.events().iter() {
            report.powers += u64::from(matches!(event, Event::PowerUsed { .. }));
        }
        let has_fallen = after.stance == Stance::Ragdoll && before.stance != Stance::Ragdoll;
        report.falls += u64::from(has_fallen);
        report.respawns += u64::from(has_respawned);
    }
    report
}
