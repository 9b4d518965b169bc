//! Bots play through the real netcode over a made-up link, and what each sees is held against the truth.

pub mod heists;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use anydown::formats::Problem;
use anydown::glam::Vec3;
use anydown::motion::{Event, Stance};
use anydown_rapier::{Actor, Part, Posture};
use hullfall_sim::PlayerId;
use hullfall_sim::tuning::DT;
use serde::Serialize;

use crate::recording::Recorder;
use crate::rehearsal::{Rehearsal, Weather};
use crate::{Bot, Client, Figure, Happening, Host, Stats, Temper, World};

/// A pelvis has settled when it has stayed within this many metres for this many ticks.
const SETTLED: (f32, usize) = (0.03, 24);
/// Metres within which a client agrees with the host on a teammate, and on itself.
const AGREEMENT: (f32, f32) = (0.25, 0.05);
/// A player within this many metres of a loose body's centre may be touching it.
const TOUCHING: f32 = 3.0;
/// Ticks of the truth that are kept.
const MEMORY: usize = 120;

/// What to play.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// How many bots.
    pub bots: usize,
    /// For the bots and the link.
    pub seed: u64,
    /// Of play.
    pub length: Duration,
    /// The link.
    pub weather: Weather,
    /// Every link is cut for this long, halfway through.
    pub outage: Duration,
}

impl Plan {
    /// `host`, with a guest for each bot, who has `world` at hand.
    fn gather(&self, host: Host, world: &World) -> Rehearsal {
        let mut rehearsal = Rehearsal::new(host, self.weather, self.seed);
        for index in 0..self.bots {
            rehearsal.add(
                &rehearsal.server.invite(),
                &format!("Bot {}", index + 1),
                Some(world),
            );
            rehearsal.seats[index]
                .guest
                .client
                .hand_to(bot(self.seed, index, Temper::default()));
        }
        rehearsal
    }
}

fn bot(seed: u64, index: usize, temper: Temper) -> Bot {
    Bot::new(seed.wrapping_mul(100).wrapping_add(index as u64), temper)
}

/// The busiest client's kilobits a second, both ways and down, and how many clients are not in the game.
fn traffic(rehearsal: &Rehearsal) -> (f64, f64, usize) {
    let clients = || rehearsal.seats.iter().map(|seat| &seat.guest.client);
    let busiest = clients()
        .map(Client::stats)
        .max_by_key(|stats| stats.bytes_received + stats.bytes_sent);
    let Stats {
        bytes_received,
        bytes_sent,
        ..
    } = busiest.unwrap_or_default();
    let kbit =
        |bytes: u64| (bytes as f64 * 8.0 / 100.0 / rehearsal.now().as_secs_f64()).round() / 10.0;
    let dropped =
        clients().filter(|client| client.farewell().is_some() || client.stats().snapshots == 0);
    (
        kbit(bytes_received + bytes_sent),
        kbit(bytes_received),
        dropped.count(),
    )
}

/// The figures of a soak.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// Seconds played.
    pub seconds: f64,
    /// Powers that the bots used.
    pub shifts: u64,
    /// Snapshots against which a client's prediction of itself was judged.
    pub checks: u64,
    /// Those that it had missed by more than a centimetre, with no contact between players.
    pub corrections: u64,
    /// And those at a loose body that another player has moved, which is how bots come into contact.
    pub corrections_in_contact: u64,
    /// The 99th percentile of the miss, over all checks.
    pub correction_p99_m: f32,
    /// The worst miss.
    pub correction_max_m: f32,
    /// Ragdolls that settled on the host.
    pub ragdolls_settled: u64,
    /// The farthest that any client drew a settled pelvis from the host's.
    pub ragdoll_error_m: f32,
    /// The farthest that any client drew a pelvis move in the tick that it began to get up.
    pub get_up_jump_m: f32,
    /// Hard landings that a client saw itself roll out of.
    pub dodges: u64,
    /// Those that hurt on the host all the same.
    pub dodges_missed: u64,
    /// Received and sent together by the busiest client, with IP and UDP headers.
    pub kbit_per_client: f64,
    /// Its part that was received.
    pub kbit_down: f64,
    /// Clients that never got in, or lost the connection.
    pub dropped: usize,
    /// Seconds from the end of the outage until every client agreed with the host again.
    pub agreed_after_s: Option<f64>,
}

/// A player as the host has them: the feet or a ragdoll's pelvis, and whether it is a ragdoll.
type Truth = BTreeMap<PlayerId, (Vec3, bool)>;

/// What a client showed when it was last looked at.
#[derive(Default)]
struct Seen {
    stats: Stats,
    time: f64,
    /// The pelvises that it drew lying, by seat and life.
    lying: BTreeMap<(PlayerId, u8), Vec3>,
}

#[derive(Default)]
struct Watch {
    /// Newest first, from `tick`.
    truth: VecDeque<Truth>,
    tick: u64,
    misses: Vec<f32>,
    /// For each seat: the ticks of rolls that its client predicted, which the host has yet to be held to.
    rolls: Vec<(PlayerId, u64)>,
    /// For each seat, the ticks of its last roll on the host, and whether its ragdoll has been counted.
    rolled: BTreeMap<PlayerId, u64>,
    counted: BTreeMap<PlayerId, bool>,
    /// For each loose body, who has been at it while it was awake.
    handled: BTreeMap<usize, BTreeSet<PlayerId>>,
    /// The last tick on which each player was at a body that another had handled.
    in_contact: BTreeMap<PlayerId, u64>,
    seen: BTreeMap<usize, Seen>,
    report: Report,
}

fn root(figure: &Figure) -> Vec3 {
    figure
        .actor
        .pelvis()
        .map_or(figure.actor.character.position, |pelvis| pelvis.position)
}

impl Watch {
    fn settled(&self, id: PlayerId) -> Option<Vec3> {
        let &(now, _) = self.truth.front()?.get(&id)?;
        let is_still = |truth: &Truth| {
            truth
                .get(&id)
                .is_some_and(|&(then, is_down)| is_down && then.distance(now) < SETTLED.0)
        };
        (self.truth.len() > SETTLED.1 && self.truth.iter().take(SETTLED.1).all(is_still))
            .then_some(now)
    }

    fn look_at_host(&mut self, host: &Host) {
        let game = host.game();
        if std::mem::replace(&mut self.tick, game.tick()) == game.tick() {
            return;
        }
        let place = |(id, actor): (PlayerId, &Actor)| {
            (
                id,
                actor
                    .pelvis()
                    .map_or((actor.character.position, false), |pelvis| {
                        (pelvis.position, true)
                    }),
            )
        };
        self.truth.push_front(game.players().map(place).collect());
        self.truth.truncate(MEMORY);
        for (id, actor) in game.players() {
            if actor
                .events()
                .iter()
                .any(|event| matches!(event, Event::Rolled { .. }))
            {
                self.rolled.insert(id, self.tick);
            }
            for (index, body) in game.physics().bodies().enumerate() {
                if !game.physics().is_asleep(index)
                    && body.pose.position.distance(actor.character.position) < TOUCHING
                {
                    let handlers = self.handled.entry(index).or_default();
                    handlers.insert(id);
                    self.in_contact
                        .extend((handlers.len() > 1).then_some((id, self.tick)));
                }
            }
            let (is_settled, was_counted) = (
                self.settled(id).is_some(),
                self.counted.get(&id) == Some(&true),
            );
            self.report.ragdolls_settled += u64::from(is_settled && !was_counted);
            self.counted.insert(
                id,
                actor.character.stance == Stance::Ragdoll && (is_settled || was_counted),
            );
        }
        // Half a second on, a dodge that came late has had its effect. One that never counted has left a ragdoll.
        for (id, tick) in self
            .rolls
            .extract_if(.., |&mut (_, tick)| self.tick > tick + 30)
        {
            let has_rolled = self
                .rolled
                .get(&id)
                .is_some_and(|&rolled| rolled + 20 > tick);
            self.report.dodges_missed += u64::from(
                !has_rolled && self.truth[0].get(&id).is_some_and(|&(_, is_down)| is_down),
            );
        }
    }

    /// Returns whether the client agrees with the host.
    fn look_at_client(&mut self, index: usize, client: &mut Client) -> bool {
        let (Some(frame), Some(me), stats) =
            (client.frame(Duration::ZERO), client.seat(), client.stats())
        else {
            return false;
        };
        let Seen {
            stats: before,
            time,
            lying,
        } = self.seen.remove(&index).unwrap_or_default();
        let news_delay = (stats.round_trip.as_secs_f64() / DT) as u64 + 4;
        let is_in_contact = self
            .in_contact
            .get(&me)
            .is_some_and(|&tick| tick + news_delay >= self.tick);
        let count = if is_in_contact {
            &mut self.report.corrections_in_contact
        } else {
            &mut self.report.corrections
        };
        *count += stats.corrections - before.corrections;
        self.misses
            .extend((stats.checks > before.checks).then_some(stats.last_miss));
        let (moment, mut now_lying) = (&frame.later, BTreeMap::new());
        for happening in client.take_happenings() {
            match happening {
                Happening::Own(Event::PowerUsed { .. }) => self.report.shifts += 1,
                Happening::Own(Event::Rolled { speed, .. })
                    if speed > moment.figures[0].actor.settings().safe_landing_speed =>
                {
                    self.report.dodges += 1;
                    self.rolls.push((me, (moment.time / DT).round() as u64));
                }
                _ => {}
            }
        }
        for figure in &moment.figures {
            let drawn = figure
                .actor
                .posture(&Posture::standing(figure.actor.settings().height))[Part::Pelvis]
                .position;
            if figure.actor.pelvis().is_some() {
                now_lying.insert((figure.id, figure.life), drawn);
                let error = self
                    .settled(figure.id)
                    .map_or(0.0, |truth| truth.distance(drawn));
                self.report.ragdoll_error_m = self.report.ragdoll_error_m.max(error);
            } else if let Some(lay) = lying
                .get(&(figure.id, figure.life))
                .filter(|_| moment.time > time)
            {
                self.report.get_up_jump_m = self.report.get_up_jump_m.max(lay.distance(drawn));
            }
        }
        self.seen.insert(
            index,
            Seen {
                stats,
                time: moment.time,
                lying: now_lying,
            },
        );

        let ago = (self.tick as f64 - moment.seen_tick).max(0.0);
        let truth_of = |id: PlayerId| {
            let at = |index: f64| {
                self.truth
                    .get(index as usize)?
                    .get(&id)
                    .map(|&(position, _)| position)
            };
            Some(at(ago.floor())?.lerp(at(ago.ceil())?, ago.fract() as f32))
        };
        let agrees_on = |figure: &Figure| {
            truth_of(figure.id).is_some_and(|truth| truth.distance(root(figure)) < AGREEMENT.0)
        };
        let is_down = moment.figures[0].actor.pelvis().is_some();
        moment.figures.len() == self.truth[0].len()
            && moment.figures[1..].iter().all(agrees_on)
            && (is_down || stats.last_miss < AGREEMENT.1)
    }
}

/// Plays `plan` in `world`. `progress` is given the figures so far after each minute but the last.
///
/// # Errors
/// If the recording could not be written.
pub fn run(
    world: &World,
    plan: &Plan,
    recorder: Option<Recorder>,
    mut progress: impl FnMut(&Report),
) -> Result<Report, Problem> {
    let mut rehearsal = plan.gather(Host::new(world.clone()).recorded(recorder), world);
    let (mut watch, outage) = (
        Watch::default(),
        plan.length / 2..plan.length / 2 + plan.outage,
    );
    let mut snapshots_before = Vec::new();
    while rehearsal.now() < plan.length {
        rehearsal.step();
        let now = rehearsal.now();
        watch.look_at_host(&rehearsal.server.host);
        let mut all_agree = true;
        for (index, seat) in rehearsal.seats.iter_mut().enumerate() {
            seat.is_cut_off = outage.contains(&now);
            all_agree &= watch.look_at_client(index, &mut seat.guest.client);
        }
        let snapshots = rehearsal
            .seats
            .iter()
            .map(|seat| seat.guest.client.stats().snapshots);
        if outage.contains(&now) {
            snapshots_before = snapshots.collect();
        } else if all_agree
            && !snapshots_before.is_empty()
            && snapshots
                .zip(&snapshots_before)
                .all(|(now, &then)| now > then + 1)
        {
            watch
                .report
                .agreed_after_s
                .get_or_insert((now - outage.end).as_secs_f64());
        }
        if now.as_millis().is_multiple_of(60_000) && now < plan.length {
            progress(&sum_up(&mut watch, &rehearsal));
        }
    }
    rehearsal.server.host.finish_recording()?;
    Ok(sum_up(&mut watch, &rehearsal))
}

fn sum_up(watch: &mut Watch, rehearsal: &Rehearsal) -> Report {
    let (seconds, clients) = (rehearsal.now().as_secs_f64(), || {
        rehearsal.seats.iter().map(|seat| &seat.guest.client)
    });
    watch.misses.sort_by(f32::total_cmp);
    let (kbit_per_client, kbit_down, dropped) = traffic(rehearsal);
    Report {
        seconds,
        checks: clients().map(|client| client.stats().checks).sum(),
        correction_p99_m: watch
            .misses
            .get(watch.misses.len() * 99 / 100)
            .copied()
            .unwrap_or_default(),
        correction_max_m: watch.misses.last().copied().unwrap_or_default(),
        kbit_per_client,
        kbit_down,
        dropped,
        ..watch.report.clone()
    }
}
