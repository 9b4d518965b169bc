//! Stalls, losses and reordering at every stage of joining and of moving between spheres. Within 15 s of
//! the fault the player must be playing, or have been told why not. `ANYDOWN_SEEDS=n` sweeps `n` times.

use std::time::Duration;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Input};
use anydown::worldgen::{Chain, Rules};
use hullfall_sim::heist::{Choice, Contract, Phase, Purpose};
use hullfall_sim::{Arena, Command, Order, PlayerId, tuning};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{FLOOR, link, world};
use crate::rehearsal::{Rehearsal, Stall, Weather};
use crate::{Farewell, Host, Waiting, World};

const DEADLINE: Duration = Duration::from_secs(15);
/// A fault of up to this many seconds must not even cost the connection.
const SURVIVABLE_SECONDS: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
enum Fault {
    Up(Stall),
    Down(Stall),
    Both(Stall),
    FrozenHost,
    FrozenGuest,
}

impl Fault {
    fn all() -> impl Iterator<Item = Self> {
        let stalls = [Stall::Hold, Stall::Reverse, Stall::Drop].into_iter();
        let of_links =
            stalls.flat_map(|stall| [Self::Up(stall), Self::Down(stall), Self::Both(stall)]);
        of_links.chain([Self::FrozenHost, Self::FrozenGuest])
    }

    /// Each fault, once brief, once long, and once around the time that a connection lasts in silence.
    fn with_lengths(rng: &mut Pcg64) -> Vec<(Self, f64)> {
        let pairs = Self::all()
            .flat_map(|fault| [0.05..0.6, 0.6..7.0, 7.0..14.0].map(|range| (fault, range)));
        pairs
            .map(|(fault, range)| (fault, rng.random_range(range)))
            .collect()
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("ANYDOWN_SEEDS").map_or(1, |count| count.parse().unwrap())
}

fn any_weather(rng: &mut Pcg64) -> Weather {
    let weather = link([0, 20, 80, 200][rng.random_range(0..4)]);
    Weather {
        jitter: weather.round_trip / 5,
        loss: [0.0, 0.05][rng.random_range(0..2)],
        ..weather
    }
}

/// A scene that takes many packets to send.
fn heavy_floor(gravity: &str) -> World {
    world(&format!(
        "{}#{}",
        FLOOR.replace("-10", gravity),
        "padding ".repeat(3000)
    ))
}

impl Rehearsal {
    fn inflict(&mut self, fault: Fault, seconds: f64) {
        let end = self.now() + Duration::from_secs_f64(seconds);
        let seat = &mut self.seats[0];
        match fault {
            Fault::Up(stall) => seat.stall_up = Some((stall, end)),
            Fault::Down(stall) => seat.stall_down = Some((stall, end)),
            Fault::Both(stall) => {
                (seat.stall_up, seat.stall_down) = (Some((stall, end)), Some((stall, end)))
            }
            Fault::FrozenHost => self.frozen_until = end,
            Fault::FrozenGuest => seat.frozen_until = end,
        }
    }

    /// Steps until `is_so`, or until the made-up time is `limit`. That time waits for a scene to open.
    fn runs_until(&mut self, limit: Duration, mut is_so: impl FnMut(&mut Self) -> bool) -> bool {
        while self.now() < limit {
            if is_so(self) {
                return true;
            }
            self.client(0).wait_for_loading();
            self.step();
        }
        false
    }

    #[track_caller]
    fn reach(&mut self, is_so: impl FnMut(&mut Self) -> bool) {
        assert!(
            self.runs_until(self.now() + Duration::from_secs(600), is_so),
            "it never happened"
        );
    }

    /// The sphere that the guest draws, and the sphere and the phase that it knows the heist to be at.
    fn view(&mut self) -> Option<(usize, usize, Phase)> {
        let frame = self.client(0).frame(Duration::ZERO)?;
        let board = &frame.later.heist.as_ref()?.board;
        Some((frame.arena.zone(), board.depth, board.phase))
    }

    fn teleport(&mut self, position: Vec3) {
        let game = self.server.host.game_mut();
        let order = Order::Become(Box::new((
            Character::new(position, Vec3::X),
            tuning::player(),
        )));
        game.step(&[Command {
            tick: game.tick(),
            player: PlayerId::FIRST,
            order,
        }]);
    }

    fn is_playing(&mut self) -> bool {
        self.client(0).predicted().is_some() && self.client(0).farewell().is_none()
    }

    /// Whether, by `limit`, the guest draws new ticks and the host obeys what it presses from now on.
    fn responds_by(&mut self, limit: Duration) -> bool {
        let tick = |game: &mut Self| {
            game.client(0)
                .frame(Duration::ZERO)
                .map(|frame| frame.later.time)
        };
        let drawn = tick(self);
        // No other input has this rate of turn.
        let turn = (self.server.host.game().tick() % 50) as f32 + 0.5;
        self.steer(0, Input::default().turning(turn));
        self.runs_until(limit, |game| {
            let is_obeyed = game
                .server
                .host
                .game()
                .players()
                .any(|(_, actor)| actor.input.turn == turn);
            game.client(0).farewell().is_some()
                || (is_obeyed && game.is_playing() && tick(game) != drawn)
        }) && self.client(0).farewell().is_none()
    }

    /// Inflicts `fault`, and checks that the guest plays on or is told why not. Returns whether it plays on.
    #[track_caller]
    fn survives(&mut self, fault: Fault, seconds: f64, case: &str) -> bool {
        let (began, case) = (
            self.now(),
            format!("{case}: {fault:?} for {seconds} s on {:?}", self.weather),
        );
        self.inflict(fault, seconds);
        self.runs_until(began + Duration::from_secs_f64(seconds), |_| false);
        if self.responds_by(began + DEADLINE) {
            return true;
        }
        let reason = self.client(0).farewell().cloned();
        let is_true = matches!(
            reason,
            Some(Farewell::Unreachable | Farewell::Silence | Farewell::Stalled | Farewell::Lost)
        );
        let is_explained = is_true || (reason.is_none() && self.client(0).waiting().is_some());
        assert!(
            is_explained && seconds > SURVIVABLE_SECONDS,
            "{case}: {reason:?}"
        );
        // The link is whole again, so one who is still waiting gets in, and so does one who tries again.
        if reason.is_some() || !self.responds_by(self.now() + DEADLINE) {
            assert!(
                self.client(0).farewell().is_some(),
                "{case}: it waits for ever"
            );
            self.seats[0].guest.rejoin();
            assert!(
                self.responds_by(self.now() + DEADLINE),
                "{case}: it cannot join again"
            );
        }
        false
    }
}

/// A guest who has yet to send its first packet, and who lacks the scene.
fn joining(world: &World, weather: Weather, seed: u64) -> Rehearsal {
    let mut game = Rehearsal::new(Host::new(world.clone()), weather, seed);
    game.add(&game.server.invite(), "Moth", None);
    game
}

#[test]
fn a_guest_whose_first_snapshots_are_held_up_for_a_fifth_of_a_second_plays() {
    let mut game = joining(&world(FLOOR), link(20), 1);
    game.reach(|game| game.client(0).waiting() == Some(Waiting::Snapshot));
    game.inflict(Fault::Down(Stall::Hold), 0.2);
    assert!(game.responds_by(game.now() + Duration::from_secs(1)));
}

#[test]
fn a_join_survives_every_fault_at_every_stage() {
    type Stage = (&'static str, fn(&mut Rehearsal) -> bool);
    let stages: [Stage; 7] = [
        ("connecting", |_| true),
        ("in the handshake", |game| {
            game.client(0).stats().bytes_received > 0
        }),
        ("admitted", |game| !game.server.host.roster().is_empty()),
        ("asking for the scene", |game| {
            game.client(0).seat().is_some()
        }),
        ("receiving the scene", |game| {
            game.client(0).stats().bytes_received > 10_000
        }),
        ("ready", |game| {
            game.client(0).predicted().is_some()
                || game.client(0).waiting() == Some(Waiting::Snapshot)
        }),
        ("at the first snapshot", |game| {
            game.client(0).stats().snapshots > 0
        }),
    ];
    let floor = heavy_floor("-10");
    for seed in seeds() {
        let mut rng = Pcg64::seed_from_u64(seed);
        for (stage, is_reached) in stages {
            for (fault, seconds) in Fault::with_lengths(&mut rng) {
                let mut game = joining(&floor, any_weather(&mut rng), rng.random());
                game.reach(is_reached);
                game.survives(fault, seconds, &format!("seed {seed}, {stage}"));
            }
        }
    }
}

#[test]
fn a_change_of_world_survives_every_fault() {
    let worlds = [heavy_floor("-10"), heavy_floor("-3")];
    for seed in seeds() {
        let mut rng = Pcg64::seed_from_u64(seed);
        for (fault, seconds) in Fault::with_lengths(&mut rng) {
            let mut game = joining(&worlds[0], any_weather(&mut rng), rng.random());
            assert!(game.responds_by(DEADLINE));
            game.server.host.reload(worlds[1].clone());
            let delay = game.weather.round_trip.mul_f64(rng.random_range(0.0..3.0));
            game.runs_until(game.now() + delay, |_| false);
            game.survives(fault, seconds, &format!("seed {seed}"));
            let gravity = |game: &mut Rehearsal| {
                game.client(0)
                    .predicted()
                    .map(|(own, ..)| own.character.gravity.y)
            };
            assert!(game.runs_until(game.now() + DEADLINE, |game| gravity(game) == Some(-3.0)));
        }
    }
}

#[test]
fn crossing_into_the_next_sphere_survives_every_fault() {
    let arena = Arena::of_chain(Chain::new(3, 2, 200.0, Rules::default()).unwrap());
    let to_next = arena.offset_from(1).unwrap();
    let (chain, along) = (
        World {
            arena,
            ..world(FLOOR)
        },
        to_next.normalize(),
    );
    for seed in seeds() {
        let mut rng = Pcg64::seed_from_u64(seed);
        for (fault, seconds) in Fault::with_lengths(&mut rng) {
            let mut game = Rehearsal::new(
                Host::new(chain.clone()),
                any_weather(&mut rng),
                rng.random(),
            );
            let start = to_next * 0.5 - along * 3.0 + along.any_orthonormal_vector() * 6.5;
            game.server.host.open_with(
                ControllerKind::Walker,
                Character::new(start, along),
                tuning::player(),
            );
            game.add(&game.server.invite(), "Moth", Some(&chain));
            game.steer(0, Input::default().moving([0.0, 1.0]));
            game.reach(|game| game.server.host.game().around(PlayerId::FIRST).0.zone() == 1);
            game.steer(0, Input::default());
            game.survives(fault, seconds, &format!("seed {seed}"));
            let zone = |game: &mut Rehearsal| {
                game.client(0)
                    .frame(Duration::ZERO)
                    .map(|frame| frame.arena.zone())
            };
            assert!(
                game.runs_until(game.now() + Duration::from_secs(1), |game| zone(game)
                    == Some(1))
            );
        }
    }
}

#[test]
fn a_heist_goes_on_through_every_fault_in_the_lobby_at_the_exit_and_on_the_bridge() {
    let heist = World::heist(Contract {
        seed: 3,
        spheres: 2,
        radius: 200,
        purpose: Purpose::Drill(0),
    })
    .unwrap();
    // These are slow to make, and are shared for as long as they are held.
    let _charts = [0, 1].map(|zone| heist.arena.chart(zone, true));
    let next = heist.arena.enter(1).unwrap();
    let past_the_exit = heist.arena.layout().unwrap().gates[1].wall(tuning::CLEAR_OF_GATE + 2.0);
    let at_the_next_gate =
        next.layout().unwrap().gates[0].wall(5.0) + heist.arena.offset_from(1).unwrap();
    for seed in seeds() {
        let mut rng = Pcg64::seed_from_u64(seed);
        for fault in Fault::all() {
            let mut game = Rehearsal::new(
                Host::new(heist.clone()).patient(),
                any_weather(&mut rng),
                rng.random(),
            );
            game.add(&game.server.invite(), "Moth", Some(&heist));
            let mut reaches = |game: &mut Rehearsal, view: (usize, usize, Phase)| {
                let case = format!("seed {seed}, before {view:?}");
                assert!(game.survives(fault, rng.random_range(0.05..SURVIVABLE_SECONDS), &case));
                let is_seen = game.runs_until(game.now() + Duration::from_secs(2), |game| {
                    game.view() == Some(view)
                });
                assert!(is_seen, "{case}: {fault:?} left it at {:?}", game.view());
            };
            reaches(&mut game, (0, 0, Phase::Muster));
            game.client(0).choose(Choice::GoOn);
            reaches(&mut game, (0, 0, Phase::Raid));
            game.teleport(past_the_exit);
            reaches(&mut game, (0, 1, Phase::Muster));
            game.teleport(at_the_next_gate);
            reaches(&mut game, (1, 1, Phase::Muster));
            game.client(0).choose(Choice::GoOn);
            reaches(&mut game, (1, 1, Phase::Raid));
        }
    }
}

#[test]
fn a_link_that_never_mends_ends_with_a_reason() {
    for fault in [
        Fault::Up(Stall::Drop),
        Fault::Down(Stall::Drop),
        Fault::FrozenHost,
    ] {
        for milliseconds in [0, 30, 70, 110, 150, 1000] {
            let mut game = joining(&heavy_floor("-10"), link(40), 1);
            game.runs_until(Duration::from_millis(milliseconds), |_| false);
            game.inflict(fault, 1e3);
            let is_told = game.runs_until(game.now() + DEADLINE, |game| {
                game.client(0).farewell().is_some()
            });
            assert!(is_told, "{fault:?} from {milliseconds} ms");
        }
    }
}

#[test]
fn a_download_that_outlasts_the_deadline_says_how_far_it_has_got_and_finishes() {
    let mut game = joining(
        &world(&format!("{FLOOR}#{}", "padding ".repeat(400_000))),
        link(1000),
        1,
    );
    game.runs_until(DEADLINE, |_| false);
    let Some(Waiting::Download { received, total }) = game.client(0).waiting() else {
        panic!("it has ended")
    };
    assert!(
        (1..total).contains(&received) && total > 3_200_000,
        "{received} of {total}"
    );
    assert!(game.responds_by(DEADLINE * 3));
}
