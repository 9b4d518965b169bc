//! The authoritative host. It trusts a client for nothing but that player's controls, choices and
//! chat.

mod admission;
mod input_buffer;
mod interest;
mod member;
mod messages;
mod rate_limit;
mod seats;
mod snapshots;
mod tick;

use std::collections::BTreeMap;
use std::time::Duration;

use anydown::formats::Problem;
use anydown::motion::{Character, ControllerKind, Settings};
use hullfall_sim::Game;
use hullfall_sim::heist::CombatEvent;
use hullfall_sim::tuning::DT;

use self::member::Member;
use self::seats::Seats;
use self::snapshots::ReplicatedEntities;
use crate::World;
use crate::crypto::{Secret, new_secret, random_u64};
use crate::protocol::{MAX_CHAT_CHARS, Payload, PeerId, SNAPSHOT_INTERVAL, ToClient, sanitize};
use crate::recording::{Entry, Recorder};

/// The most ticks that are run to catch up after a stall. The rest of the stall is skipped.
const MAX_CATCH_UP_TICKS: u64 = 30;
/// The most lines of chat that the log keeps until [`Host::take_log`] is called.
const MAX_LOG_LINES: usize = 1000;

/// The state in which a player enters the game, instead of at the spawn.
struct StartState {
    controller: ControllerKind,
    character: Character,
    settings: Settings,
}

/// Runs the game at 60 ticks a second for every client that has the invite.
pub struct Host {
    game: Game,
    world: World,
    world_number: u32,
    /// Distinguishes this run of the world from every other, so that a client banks its loot only
    /// once.
    run_id: u64,
    /// The world that replaces the current one on the next tick.
    next_world: Option<World>,
    /// Whether the game stops while a sphere's navigation data is built. Otherwise the gate stays
    /// shut.
    blocks_on_navigation: bool,
    /// The ticks of real time that were skipped instead of run.
    skipped_ticks: u64,

    /// The secret in the current invite.
    secret: Secret,
    members: BTreeMap<PeerId, Member>,
    /// The connections that have not sent a hello yet, and the time at which each was made.
    pending_connections: BTreeMap<PeerId, Duration>,
    seats: Seats,
    /// What happens in the next tick, apart from the members' input.
    pending_entries: Vec<Entry>,
    next_start_state: Option<StartState>,

    entities: ReplicatedEntities,
    /// The combat events since the last snapshot.
    combat_events: Vec<CombatEvent>,

    recorder: Option<Recorder>,
    /// Why the recording stopped early, if it did.
    recording_problem: Option<Problem>,
    log: Vec<String>,
    pub(crate) outbox: Vec<(PeerId, Payload)>,
}

impl Host {
    /// Starts a game of `world` with no players.
    pub fn new(world: World) -> Self {
        Self {
            game: Game::new(world.arena.clone()),
            world,
            world_number: 1,
            run_id: random_u64(),
            next_world: None,
            blocks_on_navigation: false,
            skipped_ticks: 0,
            secret: new_secret(),
            members: BTreeMap::new(),
            pending_connections: BTreeMap::new(),
            seats: Seats::default(),
            pending_entries: Vec::new(),
            next_start_state: None,
            entities: ReplicatedEntities::default(),
            combat_events: Vec::new(),
            recorder: None,
            recording_problem: None,
            log: Vec::new(),
            outbox: Vec::new(),
        }
    }

    /// Records the game from its first tick, if there is a `recorder`.
    #[must_use]
    pub fn with_recorder(mut self, recorder: Option<Recorder>) -> Self {
        if recorder.is_some() {
            self.pending_entries.push(Entry::for_world(&self.world));
        }
        self.recorder = recorder;
        self
    }

    /// Ends the recording, if there is one.
    ///
    /// # Errors
    /// If any of it could not be written, now or earlier.
    pub fn finish_recording(&mut self) -> Result<(), Problem> {
        match self.recording_problem.take() {
            Some(problem) => Err(problem),
            None => self.recorder.take().map_or(Ok(()), Recorder::finish),
        }
    }

    /// Makes the game stop while a sphere's navigation data is built.
    ///
    /// Use this with a simulated clock, which would otherwise run far ahead during the build.
    #[must_use]
    pub fn blocking_on_navigation(mut self) -> Self {
        self.blocks_on_navigation = true;
        self
    }

    /// Makes the next player who joins begin in this state, as a script may ask. It is not
    /// recorded.
    pub fn set_start_state(
        &mut self,
        controller: ControllerKind,
        character: Character,
        settings: Settings,
    ) {
        self.next_start_state = Some(StartState {
            controller,
            character,
            settings,
        });
    }

    /// Returns the authoritative game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    #[cfg(test)]
    pub(crate) fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Replaces the level on the next tick, leaving everyone where they stand. A heist restarts
    /// instead.
    pub fn reload(&mut self, world: World) {
        self.next_world = Some(world);
    }

    /// Sends a line of chat from the host to everyone.
    pub fn announce(&mut self, text: &str) {
        self.broadcast_chat(None, sanitize(text, MAX_CHAT_CHARS));
    }

    /// Returns the lines of chat and the announcements since the last call.
    pub fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }

    pub(crate) fn secret(&self) -> Secret {
        self.secret
    }

    /// Runs every tick that is due at `now`, and sends the snapshots.
    pub(crate) fn update(&mut self, now: Duration) {
        self.close_silent_connections(now);
        let elapsed_ticks = (now.as_secs_f64() / DT) as u64;
        let excess_ticks = elapsed_ticks.saturating_sub(self.game.tick() + MAX_CATCH_UP_TICKS);
        self.skipped_ticks = self.skipped_ticks.max(excess_ticks);
        while self.game.tick() + self.skipped_ticks < elapsed_ticks {
            self.run_tick();
            if self.game.tick().is_multiple_of(SNAPSHOT_INTERVAL) {
                self.send_snapshots();
            }
        }
    }

    fn send(&mut self, peer: PeerId, message: &ToClient) {
        self.outbox.push((peer, Payload::message(message)));
    }

    fn broadcast(&mut self, message: &ToClient) {
        for &peer in self.members.keys() {
            self.outbox.push((peer, Payload::message(message)));
        }
    }

    fn broadcast_chat(&mut self, from: Option<String>, text: String) {
        if self.log.len() < MAX_LOG_LINES {
            self.log.push(match &from {
                Some(name) => format!("<{name}> {text}"),
                None => text.clone(),
            });
        }
        self.broadcast(&ToClient::Chat { from, text });
    }

    /// Returns the message that names the current world.
    fn world_message(&self) -> ToClient {
        ToClient::World {
            number: self.world_number,
            id: self.world.id.clone(),
            run_id: self.run_id,
        }
    }

    fn goals_message(&self) -> ToClient {
        ToClient::Goals(self.game.goals().clone())
    }
}
