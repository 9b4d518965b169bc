//! Watches the host and every client of a sandbox soak, and compares what they have.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use anydown::glam::Vec3;
use anydown::motion::{Event, Stance};
use anydown_rapier::{Actor, Part, Physics, Posture};
use hullfall_net::{Client, ClientEvent, NetworkStats, PlayerView, TickView};
use hullfall_sim::tuning::DT;
use hullfall_sim::{Game, PlayerId};

use super::sandbox::Report;

/// The number of the host's ticks that are remembered.
const HISTORY_TICKS: usize = 120;
/// A ragdoll has settled when its pelvis has stayed within this many metres for [`SETTLED_TICKS`].
const SETTLED_DISTANCE: f32 = 0.03;
const SETTLED_TICKS: usize = 24;
/// A client agrees with the host on a teammate whom it draws within this many metres.
const TEAMMATE_TOLERANCE: f32 = 0.25;
/// A client agrees with the host on its own player if its prediction is within this many metres.
const PREDICTION_TOLERANCE: f32 = 0.05;
/// A player within this many metres of a loose body's centre may be touching it.
const CONTACT_DISTANCE: f32 = 3.0;
/// Two players whose feet are within this many metres may be touching.
const PLAYER_CONTACT_DISTANCE: f32 = 2.0;
/// A contact can cause corrections for a round trip and this many more ticks.
pub(super) const CONTACT_GRACE_TICKS: u64 = 4;
/// A predicted roll is checked this many ticks later, by when even a late dodge has had its effect.
const ROLL_CHECK_DELAY: u64 = 30;
/// A roll on the host matches a predicted one if it is less than this many ticks earlier.
const ROLL_TOLERANCE_TICKS: u64 = 20;

/// A player as the host has them in one tick.
#[derive(Clone, Copy)]
struct HostPlayer {
    /// The position of the feet, or of a ragdoll's pelvis.
    position: Vec3,
    is_ragdoll: bool,
}

/// A roll that a client has predicted.
struct PredictedRoll {
    player: PlayerId,
    tick: u64,
}

/// What a client had when it was last observed.
#[derive(Default)]
struct LastObservation {
    stats: NetworkStats,
    time: f64,
    /// The pelvis of each ragdoll that the client drew, by seat and spawn count.
    pelvises: BTreeMap<(PlayerId, u8), Vec3>,
}

#[derive(Default)]
pub(super) struct Observer {
    /// The host's tick when it was last observed.
    tick: u64,
    /// The host's players in each recent tick, newest first.
    history: VecDeque<BTreeMap<PlayerId, HostPlayer>>,
    /// The rolls that have yet to be checked against the host.
    predicted_rolls: Vec<PredictedRoll>,
    last_roll_ticks: BTreeMap<PlayerId, u64>,
    /// The players whose current ragdoll has already been counted as settled.
    counted_ragdolls: BTreeSet<PlayerId>,
    /// For each loose body, the players who have been near it while it was awake.
    body_visitors: BTreeMap<usize, BTreeSet<PlayerId>>,
    /// The last tick at which each player was near another, or near a body that another has also been near.
    last_contact_ticks: BTreeMap<PlayerId, u64>,
    last_observations: BTreeMap<usize, LastObservation>,
    /// The error of every check of a prediction, in metres.
    pub(super) prediction_errors: Vec<f32>,
    /// Whether an outage has begun, and the clients have not yet caught up. What they draw is then
    /// out of date for want of snapshots, so their ragdolls are not measured.
    pub(super) is_recovering: bool,
    pub(super) report: Report,
}

/// Returns the position of the feet, or of a ragdoll's pelvis.
fn root_position(actor: &Actor) -> Vec3 {
    actor
        .pelvis()
        .map_or(actor.character.position, |pelvis| pelvis.position)
}

impl Observer {
    /// Observes the host's game, if it has run a tick since the last call.
    pub(super) fn observe_host(&mut self, game: &Game) {
        if self.tick == game.tick() {
            return;
        }
        self.tick = game.tick();
        let players = game.players().map(|(id, actor)| {
            let player = HostPlayer {
                position: root_position(actor),
                is_ragdoll: actor.pelvis().is_some(),
            };
            (id, player)
        });
        self.history.push_front(players.collect());
        self.history.truncate(HISTORY_TICKS);

        for (id, actor) in game.players() {
            let mut events = actor.events().iter();
            if events.any(|event| matches!(event, Event::Rolled { .. })) {
                self.last_roll_ticks.insert(id, self.tick);
            }
            self.track_contacts(id, actor, game.physics());
            if is_beside_another(game, id, actor) {
                self.last_contact_ticks.insert(id, self.tick);
            }
            self.count_settled_ragdoll(id, actor);
        }
        self.check_predicted_rolls();
    }

    fn track_contacts(&mut self, id: PlayerId, actor: &Actor, physics: &Physics) {
        for (body_id, body) in physics.body_ids().zip(physics.bodies()) {
            let distance = body.pose.position.distance(actor.character.position);
            if !physics.is_asleep(body_id) && distance < CONTACT_DISTANCE {
                let visitors = self.body_visitors.entry(body_id.index()).or_default();
                visitors.insert(id);
                if visitors.len() > 1 {
                    self.last_contact_ticks.insert(id, self.tick);
                }
            }
        }
    }

    fn count_settled_ragdoll(&mut self, id: PlayerId, actor: &Actor) {
        if self.settled_pelvis(id).is_some() && self.counted_ragdolls.insert(id) {
            self.report.ragdolls_settled += 1;
        }
        if actor.character.stance != Stance::Ragdoll {
            self.counted_ragdolls.remove(&id);
        }
    }

    /// Counts each predicted roll that did not happen on the host, and left the player a ragdoll.
    fn check_predicted_rolls(&mut self) {
        let due = self
            .predicted_rolls
            .extract_if(.., |roll| self.tick > roll.tick + ROLL_CHECK_DELAY);
        for roll in due {
            let has_rolled = self
                .last_roll_ticks
                .get(&roll.player)
                .is_some_and(|&tick| tick + ROLL_TOLERANCE_TICKS > roll.tick);
            let is_ragdoll = self.history[0]
                .get(&roll.player)
                .is_some_and(|player| player.is_ragdoll);
            if !has_rolled && is_ragdoll {
                self.report.dodges_missed += 1;
            }
        }
    }

    /// Returns the position of a player's pelvis on the host, if they are a ragdoll that has
    /// settled.
    fn settled_pelvis(&self, id: PlayerId) -> Option<Vec3> {
        if self.history.len() <= SETTLED_TICKS {
            return None;
        }
        let position = self.history[0].get(&id)?.position;
        let is_settled = self.history.iter().take(SETTLED_TICKS).all(|players| {
            players.get(&id).is_some_and(|past| {
                past.is_ragdoll && past.position.distance(position) < SETTLED_DISTANCE
            })
        });
        is_settled.then_some(position)
    }

    /// Observes the client at `index`, and returns whether it agrees with the host.
    pub(super) fn observe_client(&mut self, index: usize, client: &mut Client) -> bool {
        let Some(frame) = client.frame(Duration::ZERO) else {
            return false;
        };
        let Some(seat) = client.seat() else {
            return false;
        };
        let view = &frame.later;
        let stats = client.stats();
        let last = self.last_observations.remove(&index).unwrap_or_default();
        self.count_corrections(seat, &stats, &last.stats);
        for event in client.take_events() {
            self.count_event(seat, &event, view);
        }
        let observation = LastObservation {
            stats,
            time: view.time,
            pelvises: self.measure_ragdolls(view, &last),
        };
        self.last_observations.insert(index, observation);
        self.agrees_with_host(view, &stats)
    }

    fn count_corrections(&mut self, seat: PlayerId, stats: &NetworkStats, last: &NetworkStats) {
        let grace_ticks = (stats.round_trip.as_secs_f64() / DT) as u64 + CONTACT_GRACE_TICKS;
        let is_in_contact = self
            .last_contact_ticks
            .get(&seat)
            .is_some_and(|&tick| tick + grace_ticks >= self.tick);
        let new_corrections = stats.corrections - last.corrections;
        if is_in_contact {
            self.report.corrections_in_contact += new_corrections;
        } else {
            self.report.corrections += new_corrections;
        }
        if stats.checks > last.checks {
            self.prediction_errors.push(stats.last_error);
        }
    }

    fn count_event(&mut self, seat: PlayerId, event: &ClientEvent, view: &TickView) {
        let safe_speed = view.players[0].actor.settings().safe_landing_speed;
        match *event {
            ClientEvent::Movement(Event::PowerUsed { .. }) => self.report.shifts += 1,
            ClientEvent::Movement(Event::Rolled { speed, .. }) if speed > safe_speed => {
                self.report.dodges += 1;
                self.predicted_rolls.push(PredictedRoll {
                    player: seat,
                    tick: (view.time / DT).round() as u64,
                });
            }
            _ => {}
        }
    }

    /// Measures the error of each settled ragdoll and the jump of each that gets up. Returns the
    /// ragdolls' pelvises.
    fn measure_ragdolls(
        &mut self,
        view: &TickView,
        last: &LastObservation,
    ) -> BTreeMap<(PlayerId, u8), Vec3> {
        let mut pelvises = BTreeMap::new();
        if self.is_recovering {
            return pelvises;
        }
        for player in &view.players {
            let key = (player.id, player.spawn_count);
            let standing = Posture::standing(player.actor.settings().height);
            let drawn = player.actor.posture(&standing)[Part::Pelvis].position;
            if player.actor.pelvis().is_some() {
                pelvises.insert(key, drawn);
                if let Some(actual) = self.settled_pelvis(player.id) {
                    let error = actual.distance(drawn);
                    self.report.ragdoll_error_m = self.report.ragdoll_error_m.max(error);
                }
            } else if let Some(previous) = last.pelvises.get(&key)
                && view.time > last.time
            {
                let jump = previous.distance(drawn);
                self.report.get_up_jump_m = self.report.get_up_jump_m.max(jump);
            }
        }
        pelvises
    }

    fn agrees_with_host(&self, view: &TickView, stats: &NetworkStats) -> bool {
        let is_drawn_correctly = |teammate: &PlayerView| {
            self.host_position(teammate.id, view.interpolation_tick)
                .is_some_and(|actual| {
                    actual.distance(root_position(&teammate.actor)) < TEAMMATE_TOLERANCE
                })
        };
        let own = &view.players[0];
        let is_own_correct = match self.settled_pelvis(own.id) {
            Some(pelvis) => pelvis.distance(root_position(&own.actor)) < PREDICTION_TOLERANCE,
            None => own.actor.pelvis().is_some() || stats.last_error < PREDICTION_TOLERANCE,
        };
        view.players.len() == self.history[0].len()
            && view.players[1..].iter().all(is_drawn_correctly)
            && is_own_correct
    }

    /// Returns where the host had a player at `tick`, if that is in the history.
    fn host_position(&self, id: PlayerId, tick: f64) -> Option<Vec3> {
        let ticks_ago = (self.tick as f64 - tick).max(0.0);
        let newer = self.history.get(ticks_ago.floor() as usize)?.get(&id)?;
        let older = self.history.get(ticks_ago.ceil() as usize)?.get(&id)?;
        Some(
            newer
                .position
                .lerp(older.position, ticks_ago.fract() as f32),
        )
    }
}

/// Returns whether the `actor` of a player may be touching another character.
pub(super) fn is_beside_another(game: &Game, id: PlayerId, actor: &Actor) -> bool {
    game.characters().any(|(other_id, other)| {
        let distance = other.character.position.distance(actor.character.position);
        other_id != id.into() && distance < PLAYER_CONTACT_DISTANCE
    })
}
