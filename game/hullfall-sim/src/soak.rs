//! Plays a level with seeded random input, and watches for what must never happen.

use std::sync::Arc;

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Event, Input, Power, Stance};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::tuning::{self, DT};
use crate::{Arena, Command, Game, News, Order, PlayerId};

/// Ticks between visits to a random marker, which spread the play over the whole level.
const VISIT_EVERY: u64 = 1500;
/// A player who has not gone a metre in this many ticks may be stuck.
const PATIENCE: u64 = 300;
const CONTROLLERS: [ControllerKind; 3] = [
    ControllerKind::Walker,
    ControllerKind::Hover,
    ControllerKind::Skater,
];

const ME: PlayerId = PlayerId::FIRST;

/// What a soak saw.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Each thing that went wrong, with its tick.
    pub faults: Vec<String>,
    /// Metres travelled.
    pub metres: f64,
    /// Powers used.
    pub powers: u64,
    /// Times knocked down.
    pub falls: u64,
    /// Times respawned.
    pub respawns: u64,
}

fn player(game: &Game) -> &anydown_rapier::Actor {
    game.player(ME).expect("the player never leaves")
}

fn random_input(random: &mut Pcg64) -> Input {
    let aim = Vec3::from_array(std::array::from_fn(|_| random.random_range(-1.0..1.0)));
    let forward = if random.random_bool(0.75) {
        1.0
    } else {
        random.random_range(-1.0..0.3)
    };
    let input = Input::default().moving([random.random_range(-0.7..0.7), forward]);
    let mut input = input
        .turning(random.random_range(-120.0..120.0))
        .aiming(aim);
    let ordinary = [
        (Button::Jump, 0.25),
        (Button::Sprint, 0.4),
        (Button::Dodge, 0.1),
        (Button::Transfer, 0.2),
        (Button::ResetGravity, 0.15),
    ];
    for (button, chance) in ordinary
        .into_iter()
        .chain(Power::ALL.iter().map(|power| (power.button(), 0.04)))
    {
        input = if random.random_bool(chance) {
            input.press(button)
        } else {
            input
        };
    }
    input
}

fn random_orders(game: &Game, random: &mut Pcg64) -> Vec<Order> {
    let (mut orders, markers) = (Vec::new(), &game.level().scene.markers);
    if game.tick() % VISIT_EVERY == VISIT_EVERY - 1 && !markers.is_empty() {
        let there = markers[random.random_range(0..markers.len())].position(game.time());
        orders.push(Order::Become(Box::new((
            Character::new(there, Vec3::X),
            tuning::player(),
        ))));
    }
    if random.random_bool(0.002) {
        orders.push(Order::Use(
            CONTROLLERS[random.random_range(0..CONTROLLERS.len())],
        ));
    }
    if random.random_bool(0.04) {
        orders.push(Order::Play(random_input(random)));
    }
    orders
}

/// A point that is always inside the body: the pelvis of a ragdoll, and otherwise the middle of the capsule.
fn core(character: &Character) -> Vec3 {
    character.position
        + character.up
            * if character.stance == Stance::Ragdoll {
                0.3
            } else {
                0.9
            }
}

/// Whether the move passed through the ground, as seen from that ground.
fn tunnelled(level: &Level, from: Vec3, to: Vec3, time: f64) -> bool {
    let crossing = |from: Vec3| {
        level
            .world
            .cast(&Ray::new(from, to - from, from.distance(to)), time)
    };
    crossing(from).is_some_and(|hit| {
        let carried = from + hit.velocity * DT as f32;
        // A fast move that rounds a corner cuts it, so only ground that cannot be seen round counts.
        let detour = hit.point + hit.normal * 0.3;
        let ways_round = Vec3::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .map(|axis| detour + axis * 0.5);
        let is_clear = |a: Vec3, b: Vec3| {
            level
                .world
                .cast(&Ray::new(a, b - a, a.distance(b)), time)
                .is_none()
        };
        crossing(carried).is_some()
            && !ways_round
                .chain([detour])
                .any(|via| is_clear(carried, via) && is_clear(via, to))
    })
}

/// Whether no plain effort gets the player a metre away: with gravity reset, a run and jumps in any of eight directions.
fn is_stuck(game: &Game) -> bool {
    let start = player(game).character.position;
    (0..8).all(|way| {
        let (mut game, angle) = (game.clone(), way as f32 * std::f32::consts::FRAC_PI_4);
        (0..300).all(|tick| {
            let input = Input::default()
                .moving(angle.sin_cos())
                .hold(Button::Jump)
                .press(Button::ResetGravity);
            let order = Order::Play(if tick % 60 == 0 {
                input.press(Button::Jump)
            } else {
                input
            });
            game.step(&[Command {
                tick: game.tick(),
                player: ME,
                order,
            }]);
            player(&game).character.position.distance(start) < 1.0
        })
    })
}

/// Plays `ticks` ticks of random input, powers and changes of controller.
pub fn run(level: Arc<Level>, seed: u64, ticks: u64) -> Report {
    let (mut game, mut random, mut report) = (
        Game::solo(Arena::new(level)),
        Pcg64::seed_from_u64(seed),
        Report::default(),
    );
    let (mut anchor, mut is_new) = (Vec3::INFINITY, true);
    for tick in 0..ticks {
        let (before, orders) = (player(&game).character, random_orders(&game, &mut random));
        is_new |= orders.iter().any(|order| matches!(order, Order::Become(_)));
        game.step(&Vec::from_iter(orders.into_iter().map(|order| Command {
            tick,
            player: ME,
            order,
        })));
        let (player, respawned) = (
            player(&game),
            game.news().contains(&News::Respawned { player: ME }),
        );
        let now = player.character;
        let mut fault = |what: &str| {
            let (controller, power) = (player.controller(), now.powers.active());
            let (from, to) = ((before.stance, core(&before)), (now.stance, core(&now)));
            report.faults.push(format!(
                "tick {tick}: {what}: {controller:?} with {power:?}, from {from:?} to {to:?}"
            ));
        };
        let bodies = game
            .physics()
            .bodies()
            .map(|body| body.pose.position + body.velocity);
        if !bodies
            .chain([now.position, now.velocity, now.up, now.facing, now.gravity])
            .all(Vec3::is_finite)
        {
            fault("not a number");
        } else if !is_new
            && !respawned
            && tunnelled(game.level(), core(&before), core(&now), game.time())
        {
            fault("went through the ground");
        } else if tick % PATIENCE == 0
            && std::mem::replace(&mut anchor, now.position).distance(now.position) < 1.0
            && is_stuck(&game)
        {
            fault("stuck");
        }
        if !std::mem::replace(&mut is_new, respawned) && !respawned {
            report.metres += f64::from(before.position.distance(now.position));
        }
        report.powers += player
            .events()
            .iter()
            .filter(|event| matches!(event, Event::PowerUsed { .. }))
            .count() as u64;
        report.falls +=
            u64::from(now.stance == Stance::Ragdoll && before.stance != Stance::Ragdoll);
        report.respawns += u64::from(respawned);
    }
    report
}
