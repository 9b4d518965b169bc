//! Stalls, losses and reordering at every stage of joining and of moving between spheres.
//!
//! Within 15 s of a fault, the player must be playing or have been told why not. `ANYDOWN_SEEDS=n`
//! runs each test with `n` seeds.

use std::ops::Range;
use std::time::Duration;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Input};
use anydown::worldgen::{Chain, Rules};
use hullfall_sim::heist::{Choice, GameMode, HeistConfig, Phase};
use hullfall_sim::{Arena, Command, CommandKind, PlayerId, tuning};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{FLOOR, link, world};
use crate::simulated::{LinkConditions, SimulatedNetwork, Stall};
use crate::{Direction, DisconnectReason, Host, Waiting, World};

const DEADLINE: Duration = Duration::from_secs(15);
/// A fault of up to this many seconds must not even cost the connection.
const SURVIVABLE_SECONDS: f64 = 3.0;
/// The lengths of faults in seconds: brief, long, and around the idle timeout of a connection.
const FAULT_SECONDS: [Range<f64>; 3] = [0.05..0.6, 0.6..7.0, 7.0..14.0];

#[derive(Clone, Copy, Debug)]
enum Fault {
    ToHost(Stall),
    ToClient(Stall),
    BothWays(Stall),
    FrozenHost,
    FrozenGuest,
}

impl Fault {
    fn all() -> Vec<Self> {
        let mut faults = Vec::new();
        for stall in [Stall::Hold, Stall::Reverse, Stall::Drop] {
            faults.extend([
                Self::ToHost(stall),
                Self::ToClient(stall),
                Self::BothWays(stall),
            ]);
        }
        faults.extend([Self::FrozenHost, Self::FrozenGuest]);
        faults
    }

    /// Returns each fault with a random length from each of [`FAULT_SECONDS`].
    fn with_lengths(rng: &mut Pcg64) -> Vec<(Self, f64)> {
        let mut cases = Vec::new();
        for fault in Self::all() {
            for seconds in FAULT_SECONDS {
                cases.push((fault, rng.random_range(seconds)));
            }
        }
        cases
    }
}

/// How far a guest has got in a heist.
#[derive(Clone, Copy, Debug, PartialEq)]
struct HeistProgress {
    /// The sphere that the guest draws.
    zone: usize,
    depth: usize,
    phase: Phase,
}

fn seeds() -> Range<u64> {
    0..std::env::var("ANYDOWN_SEEDS").map_or(1, |count| count.parse().unwrap())
}

/// Returns a network with no guests, whose links have a random latency and loss.
fn random_network(host: Host, rng: &mut Pcg64) -> SimulatedNetwork {
    let mut conditions = link([0, 20, 80, 200][rng.random_range(0..4)]);
    conditions.jitter = conditions.round_trip / 5;
    conditions.loss = [0.0, 0.05][rng.random_range(0..2)];
    SimulatedNetwork::new(host, conditions, rng.random())
}

/// Returns a game with a guest who lacks the scene, and has yet to send its first packet.
fn about_to_join(world: &World, conditions: LinkConditions) -> SimulatedNetwork {
    let mut game = SimulatedNetwork::new(Host::new(world.clone()), conditions, 1);
    game.add_guest("Moth", None);
    game
}

/// Returns a scene that takes many packets to send.
fn large_floor(gravity: &str) -> World {
    let scene = FLOOR.replace("-10", gravity);
    world(&format!("{scene}#{}", "padding ".repeat(3000)))
}

impl SimulatedNetwork {
    fn inject(&mut self, fault: Fault, seconds: f64) {
        let end = self.now() + Duration::from_secs_f64(seconds);
        let guest = &mut self.guests[0];
        match fault {
            Fault::ToHost(stall) => guest.stall(Direction::ToHost, stall, end),
            Fault::ToClient(stall) => guest.stall(Direction::ToClient, stall, end),
            Fault::BothWays(stall) => {
                guest.stall(Direction::ToHost, stall, end);
                guest.stall(Direction::ToClient, stall, end);
            }
            Fault::FrozenHost => self.server_frozen_until = end,
            Fault::FrozenGuest => guest.frozen_until = end,
        }
    }

    /// Steps until `condition` holds, and returns whether it did within `timeout`.
    ///
    /// The simulated clock stops while a scene is being opened.
    fn holds_within(
        &mut self,
        timeout: Duration,
        mut condition: impl FnMut(&mut Self) -> bool,
    ) -> bool {
        let end = self.now() + timeout;
        while self.now() < end {
            if condition(self) {
                return true;
            }
            self.client(0).wait_for_loading();
            self.step();
        }
        false
    }

    fn advance(&mut self, duration: Duration) {
        self.holds_within(duration, |_| false);
    }

    #[track_caller]
    fn advance_until(&mut self, condition: impl FnMut(&mut Self) -> bool) {
        let timeout = Duration::from_secs(600);
        assert!(
            self.holds_within(timeout, condition),
            "the condition never held"
        );
    }

    fn heist_progress(&mut self) -> Option<HeistProgress> {
        let frame = self.frame(0)?;
        let status = &frame.later.heist.as_ref()?.status;
        Some(HeistProgress {
            zone: frame.arena.zone(),
            depth: status.depth,
            phase: status.phase,
        })
    }

    fn teleport(&mut self, position: Vec3) {
        let game = self.server.host.game_mut();
        let character = Character::new(position, Vec3::X);
        game.step(&[Command {
            tick: game.tick(),
            player: PlayerId::FIRST,
            kind: CommandKind::SetCharacter(Box::new((character, tuning::player()))),
        }]);
    }

    fn is_disconnected(&mut self) -> bool {
        self.client(0).disconnect_reason().is_some()
    }

    /// Returns whether, within `timeout`, the guest draws a new tick and the host obeys a new
    /// input.
    fn responds_within(&mut self, timeout: Duration) -> bool {
        let drawn_time = |game: &mut Self| game.frame(0).map(|frame| frame.later.time);
        let time_before = drawn_time(self);
        // No other input has this rate of turn.
        let turn = (self.server.host.game().tick() % 50) as f32 + 0.5;
        self.set_controls(0, Input::default().turning(turn));
        let has_ended = self.holds_within(timeout, |game| {
            let host_game = game.server.host.game();
            let is_obeyed = host_game
                .players()
                .any(|(_, actor)| actor.input.turn == turn);
            let is_drawing =
                game.client(0).predicted().is_some() && drawn_time(game) != time_before;
            game.is_disconnected() || (is_obeyed && is_drawing)
        });
        has_ended && !self.is_disconnected()
    }

    /// Injects `fault`, and checks that the guest plays on or is told why not. Returns whether it
    /// plays on.
    #[track_caller]
    fn check_fault(&mut self, fault: Fault, seconds: f64, case: &str) -> bool {
        let case = format!("{case}: {fault:?} for {seconds} s on {:?}", self.conditions);
        let deadline = self.now() + DEADLINE;
        self.inject(fault, seconds);
        self.advance(Duration::from_secs_f64(seconds));
        if self.responds_within(deadline - self.now()) {
            return true;
        }

        let reason = self.client(0).disconnect_reason().cloned();
        let is_explained = match reason {
            Some(
                DisconnectReason::Unreachable
                | DisconnectReason::TimedOut
                | DisconnectReason::Stalled
                | DisconnectReason::ConnectionLost,
            ) => true,
            Some(_) => false,
            None => self.client(0).waiting().is_some(),
        };
        assert!(is_explained, "{case}: {reason:?}");
        assert!(seconds > SURVIVABLE_SECONDS, "{case}: {reason:?}");
        // The link works again, so a guest who is still waiting gets in, and so does one who
        // rejoins.
        if reason.is_some() || !self.responds_within(DEADLINE) {
            assert!(self.is_disconnected(), "{case}: it waits for ever");
            self.guests[0].node.rejoin();
            assert!(
                self.responds_within(DEADLINE),
                "{case}: it cannot join again"
            );
        }
        false
    }
}

#[test]
fn a_guest_whose_first_snapshots_are_held_up_for_a_fifth_of_a_second_plays() {
    let mut game = about_to_join(&world(FLOOR), link(20));
    game.advance_until(|game| game.client(0).waiting() == Some(Waiting::Snapshot));
    game.inject(Fault::ToClient(Stall::Hold), 0.2);
    assert!(game.responds_within(Duration::from_secs(1)));
}

#[derive(Clone, Copy, Debug)]
enum JoinStage {
    Connecting,
    Handshake,
    Admitted,
    RequestingScene,
    ReceivingScene,
    Ready,
    FirstSnapshot,
}

impl JoinStage {
    const ALL: [Self; 7] = [
        Self::Connecting,
        Self::Handshake,
        Self::Admitted,
        Self::RequestingScene,
        Self::ReceivingScene,
        Self::Ready,
        Self::FirstSnapshot,
    ];

    fn is_reached(self, game: &SimulatedNetwork) -> bool {
        let client = &game.guests[0].node.client;
        match self {
            Self::Connecting => true,
            Self::Handshake => client.stats().bytes_received > 0,
            Self::Admitted => !game.server.host.roster().is_empty(),
            Self::RequestingScene => client.seat().is_some(),
            Self::ReceivingScene => client.stats().bytes_received > 10_000,
            Self::Ready => {
                client.predicted().is_some() || client.waiting() == Some(Waiting::Snapshot)
            }
            Self::FirstSnapshot => client.stats().snapshots > 0,
        }
    }
}

#[test]
fn a_join_survives_every_fault_at_every_stage() {
    let floor = large_floor("-10");
    for seed in seeds() {
        let mut rng = Pcg64::seed_from_u64(seed);
        for stage in JoinStage::ALL {
            for (fault, seconds) in Fault::with_lengths(&mut rng) {
                let mut game = random_network(Host::new(floor.clone()), &mut rng);
                game.add_guest("Moth", None);
                game.advance_until(|game| stage.is_reached(game));
                game.check_fault(fault, seconds, &format!("seed {seed}, {stage:?}"));
            }
        }
    }
}

#[test]
fn a_change_of_world_survives_every_fault() {
    let old_world = large_floor("-10");
    let new_world = large_floor("-3");
    for seed in seeds() {
        let mut rng = Pcg64::seed_from_u64(seed);
        for (fault, seconds) in Fault::with_lengths(&mut rng) {
            let mut game = random_network(Host::new(old_world.clone()), &mut rng);
            game.add_guest("Moth", None);
            assert!(game.responds_within(DEADLINE));
            game.server.host.reload(new_world.clone());
            let round_trips = rng.random_range(0.0..3.0);
            game.advance(game.conditions.round_trip.mul_f64(round_trips));
            game.check_fault(fault, seconds, &format!("seed {seed}"));
            let has_new_gravity = game.holds_within(DEADLINE, |game| {
                game.predicted_character(0)
                    .is_some_and(|character| character.gravity.y == -3.0)
            });
            assert!(has_new_gravity);
        }
    }
}

#[test]
fn crossing_into_the_next_sphere_survives_every_fault() {
    let arena = Arena::from_chain(Chain::new(3, 2, 200.0, Rules::default()).unwrap());
    let to_next = arena.offset_from(1).unwrap();
    let along = to_next.normalize();
    let start = to_next * 0.5 - along * 3.0 + along.any_orthonormal_vector() * 6.5;
    let character = Character::new(start, along);
    let chain = World {
        arena,
        ..world(FLOOR)
    };
    for seed in seeds() {
        let mut rng = Pcg64::seed_from_u64(seed);
        for (fault, seconds) in Fault::with_lengths(&mut rng) {
            let mut host = Host::new(chain.clone());
            host.set_start_state(ControllerKind::Walker, character, tuning::player());
            let mut game = random_network(host, &mut rng);
            game.add_guest("Moth", Some(&chain));
            game.set_controls(0, Input::default().moving([0.0, 1.0]));
            game.advance_until(|game| {
                let (arena, _) = game.server.host.game().zone_of(PlayerId::FIRST);
                arena.zone() == 1
            });
            game.set_controls(0, Input::default());
            game.check_fault(fault, seconds, &format!("seed {seed}"));
            let draws_next_sphere = game.holds_within(Duration::from_secs(1), |game| {
                game.frame(0).is_some_and(|frame| frame.arena.zone() == 1)
            });
            assert!(draws_next_sphere);
        }
    }
}

#[test]
fn a_heist_goes_on_through_every_fault_in_the_lobby_at_the_exit_and_on_the_bridge() {
    let config = HeistConfig {
        seed: 3,
        spheres: 2,
        radius: 200,
        mode: GameMode::Drill(0),
    };
    let heist = World::heist(config).unwrap();
    // Navigation data is slow to build, and stays cached for as long as it is held.
    let _nav_data = [0, 1].map(|zone| heist.arena.build_navigation(zone, true));
    let next_arena = heist.arena.load_zone(1).unwrap();
    let exit = heist.arena.layout().unwrap().exit;
    let next_entry = next_arena.layout().unwrap().entry;
    let past_the_exit = exit.wall_point(tuning::GATE_CLEARANCE + 2.0);
    let at_the_next_entry = next_entry.wall_point(5.0) + heist.arena.offset_from(1).unwrap();
    for seed in seeds() {
        let mut rng = Pcg64::seed_from_u64(seed);
        for fault in Fault::all() {
            let host = Host::new(heist.clone()).blocking_on_navigation();
            let mut game = random_network(host, &mut rng);
            game.add_guest("Moth", Some(&heist));
            let mut assert_reaches = |game: &mut SimulatedNetwork, zone, depth, phase| {
                let expected = HeistProgress { zone, depth, phase };
                let case = format!("seed {seed}, before {expected:?}");
                let seconds = rng.random_range(0.05..SURVIVABLE_SECONDS);
                assert!(game.check_fault(fault, seconds, &case));
                let is_reached = game.holds_within(Duration::from_secs(2), |game| {
                    game.heist_progress() == Some(expected)
                });
                let progress = game.heist_progress();
                assert!(is_reached, "{case}: {fault:?} left it at {progress:?}");
            };
            assert_reaches(&mut game, 0, 0, Phase::Muster);
            game.client(0).choose(Choice::GoOn);
            assert_reaches(&mut game, 0, 0, Phase::Raid);
            game.teleport(past_the_exit);
            assert_reaches(&mut game, 0, 1, Phase::Muster);
            game.teleport(at_the_next_entry);
            assert_reaches(&mut game, 1, 1, Phase::Muster);
            game.client(0).choose(Choice::GoOn);
            assert_reaches(&mut game, 1, 1, Phase::Raid);
        }
    }
}

#[test]
fn a_link_that_never_recovers_ends_with_a_reason() {
    for fault in [
        Fault::ToHost(Stall::Drop),
        Fault::ToClient(Stall::Drop),
        Fault::FrozenHost,
    ] {
        for start_ms in [0, 30, 70, 110, 150, 1000] {
            let mut game = about_to_join(&large_floor("-10"), link(40));
            game.advance(Duration::from_millis(start_ms));
            game.inject(fault, 1000.0);
            let has_reason = game.holds_within(DEADLINE, SimulatedNetwork::is_disconnected);
            assert!(has_reason, "{fault:?} from {start_ms} ms");
        }
    }
}

#[test]
fn a_download_that_outlasts_the_deadline_says_how_far_it_has_got_and_finishes() {
    let huge = world(&format!("{FLOOR}#{}", "padding ".repeat(400_000)));
    let mut game = about_to_join(&huge, link(1000));
    game.advance(DEADLINE);
    let Some(Waiting::Download { received, total }) = game.client(0).waiting() else {
        panic!("the download has ended")
    };
    assert!((1..total).contains(&received), "{received} of {total}");
    assert!(total > 3_200_000, "{received} of {total}");
    assert!(game.responds_within(DEADLINE * 2));
}
