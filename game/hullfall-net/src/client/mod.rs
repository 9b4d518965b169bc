//! The client: one player's end of a game.
//!
//! The client runs its own player ahead of the host, and draws everyone else behind it.
//!
//! | module | job |
//! | --- | --- |
//! | `messages` | handles what the host sends |
//! | `loading`, `waiting` | get the host's world, and report or give up on a wait |
//! | `replica` | decodes snapshots, and holds the client's copy of one world |
//! | `clock` | clock synchronisation |
//! | `tick`, `input` | run the ticks that are due, and send their input |
//! | `prediction` | client-side prediction, and reconciliation by rollback |
//! | `cast`, `bodies`, `vehicles` | the characters, loose bodies and vehicles in the prediction |
//! | `interpolation`, `teammate` | snapshot interpolation |
//! | `heist` | dead reckoning of enemies and projectiles |
//! | `smoothing` | hides corrections |
//! | `presentation`, `limbs`, `view` | assemble what is drawn |

mod bodies;
mod cast;
mod clock;
mod heist;
mod input;
mod interpolation;
mod limbs;
mod loading;
mod messages;
mod prediction;
mod presentation;
mod replica;
mod smoothing;
mod teammate;
mod tick;
mod vehicles;
mod view;
mod waiting;

use std::any::Any;
use std::time::Duration;

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::{Event, Landing};
use anydown_rapier::{Actor, Physics};
use hullfall_sim::heist::{Choice, CombatEvent, Loadout, WeaponEvent};
use hullfall_sim::tuning::DT;
use hullfall_sim::{GameEvent, Goals, PlayerId, RULES};

pub use self::view::{Frame, HeistView, PlayerView, TickView};
pub use self::waiting::{WaitReminder, Waiting};

use self::clock::{Clocks, to_ticks};
use self::input::{InputHistory, InputQueue};
use self::loading::{HostWorld, LoadingThread};
use self::prediction::Prediction;
use self::replica::Replica;
use crate::crypto::Secret;
use crate::protocol::{
    DisconnectReason, Hello, MAX_CHAT_CHARS, MAX_DISPLAY_NAME_CHARS, PROTOCOL_VERSION, Payload,
    ToHost, sanitize,
};
use crate::seat_key::Ticket;
use crate::transport::DownloadProgress;
use crate::{Controls, World};

/// The most events that are kept until [`Client::take_events`] is called.
const MAX_QUEUED_EVENTS: usize = 4096;

/// Something for the player to see or hear.
#[derive(Clone, Debug, PartialEq)]
pub enum ClientEvent {
    /// A movement event of the player's own character, as it was first predicted.
    Movement(Event),
    /// An action of the player's own weapon, as it was first predicted.
    Weapon {
        /// What the player did.
        event: WeaponEvent,
        /// The unit vector along which the player was aiming.
        aim: Vec3,
        /// The tick in which the player did it.
        tick: u64,
    },
    /// A combat event near the player, from a snapshot.
    Combat(CombatEvent),
    /// An event that the host tells every player.
    Game(GameEvent),
    /// A line of chat.
    Chat {
        /// The speaker's name, or `None` for an announcement by the host.
        from: Option<String>,
        /// The text, which has no control characters.
        text: String,
    },
}

/// Measurements of a client's connection. Each count is a total since the client connected.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NetworkStats {
    /// QUIC's estimate of the round-trip time.
    pub round_trip: Duration,
    /// The bytes received, including IP and UDP headers.
    pub bytes_received: u64,
    /// The bytes sent, including IP and UDP headers.
    pub bytes_sent: u64,
    /// The number of snapshots that were applied.
    pub snapshots: u64,
    /// The number of snapshots that never arrived, or arrived too late.
    pub snapshots_lost: u64,
    /// The number of snapshots that the prediction was checked against.
    pub checks: u64,
    /// The number of checks in which the prediction was wrong by more than a centimetre.
    pub corrections: u64,
    /// The prediction's error in the last check, in metres.
    pub last_error: f32,
}

/// The predicted player in the predicted world, which is what to aim through and to cast shadows
/// on.
#[derive(Clone, Copy)]
pub struct Predicted<'a> {
    /// The player's actor.
    pub actor: &'a Actor,
    /// The physics that hold the actor and the loose bodies.
    pub physics: &'a Physics,
    /// The level of the player's zone.
    pub level: &'a Level,
    /// The scene time at which the actor is, in seconds.
    pub time: f64,
}

/// Something that plays in place of a person, such as a bot.
pub trait Autopilot: Any + Send {
    /// Sets the controls of `client` for its next tick. This is called after each tick.
    fn update(&mut self, client: &mut Client);
}

/// Predicts its own player, and interpolates everyone else a little in the past.
pub struct Client {
    name: String,
    secret: Secret,
    ticket: Ticket,
    seat: Option<PlayerId>,
    disconnect_reason: Option<DisconnectReason>,
    roster: Vec<(PlayerId, String)>,
    goals: Goals,
    loadout: Loadout,

    host_world: Option<HostWorld>,
    /// The world that was last loaded, or given to [`Self::cache_world`].
    cached_world: Option<World>,
    loading: Option<LoadingThread>,
    download: DownloadProgress,
    /// The last time that joining made progress, or that the host acknowledged the player's input.
    last_progress: Option<Duration>,

    /// The client's copy of the host's world, once that is loaded.
    replica: Option<Replica>,
    clocks: Clocks,
    input_queue: InputQueue,
    input_history: InputHistory,
    autopilot: Option<Box<dyn Autopilot>>,

    frame: Option<Frame>,
    events: Vec<ClientEvent>,
    pub(crate) stats: NetworkStats,
    pub(crate) outbox: Vec<Payload>,
}

impl Client {
    pub(crate) fn new(name: &str, secret: Secret, ticket: Ticket) -> Self {
        let name = sanitize(name, MAX_DISPLAY_NAME_CHARS);
        let hello = Hello {
            version: PROTOCOL_VERSION,
            rules: RULES,
            secret,
            ticket,
            name: name.clone(),
        };
        Self {
            name,
            secret,
            ticket,
            seat: None,
            disconnect_reason: None,
            roster: Vec::new(),
            goals: Goals::default(),
            loadout: Loadout::default(),
            host_world: None,
            cached_world: None,
            loading: None,
            download: DownloadProgress::default(),
            last_progress: None,
            replica: None,
            clocks: Clocks::default(),
            input_queue: InputQueue::default(),
            input_history: InputHistory::default(),
            autopilot: None,
            frame: None,
            events: Vec::new(),
            stats: NetworkStats::default(),
            outbox: vec![Payload::message(&hello)],
        }
    }

    /// Prepares to connect again, with the same ticket. The last frame stays available meanwhile.
    pub(crate) fn reset(&mut self) {
        *self = Self {
            loadout: self.loadout,
            cached_world: self.cached_world.take(),
            autopilot: self.autopilot.take(),
            frame: self.frame.take(),
            ..Self::new(&self.name, self.secret, self.ticket)
        };
    }

    /// Keeps `world`, so that it need not be loaded again if the host is playing it.
    pub fn cache_world(&mut self, world: World) {
        self.cached_world = Some(world);
    }

    /// Sets the player's controls from the next tick on. Each press is kept until a tick has used
    /// it.
    pub fn set_controls(&mut self, controls: Controls) {
        self.input_queue.set_controls(controls);
    }

    /// Plays `script`, one item for each tick, and then returns to the player's own controls.
    pub fn play_script(&mut self, script: impl IntoIterator<Item = Controls>) {
        self.input_queue.script = script.into_iter().collect();
    }

    /// Lets `autopilot` play from now on.
    pub fn set_autopilot(&mut self, autopilot: impl Autopilot) {
        self.autopilot = Some(Box::new(autopilot));
    }

    /// Stops the autopilot. The controls stay as it last set them.
    pub fn clear_autopilot(&mut self) {
        self.autopilot = None;
    }

    /// Returns the autopilot, if there is one and it is a `T`.
    pub fn autopilot<T: Autopilot>(&self) -> Option<&T> {
        let autopilot: &dyn Any = self.autopilot.as_deref()?;
        autopilot.downcast_ref()
    }

    /// Tells the host what the player has bought. It takes effect on the next bridge.
    pub fn set_loadout(&mut self, loadout: Loadout) {
        self.loadout = loadout;
        if self.replica.is_some() {
            self.send(&ToHost::Loadout(loadout));
        }
    }

    /// Tells the host whether the player goes on into the next sphere or goes home.
    pub fn choose(&mut self, choice: Choice) {
        self.send(&ToHost::Choice(choice));
    }

    /// Sends a line of chat to everyone.
    pub fn send_chat(&mut self, text: &str) {
        self.send(&ToHost::Chat(sanitize(text, MAX_CHAT_CHARS)));
    }

    /// Returns the player's seat, once the host has admitted them.
    pub fn seat(&self) -> Option<PlayerId> {
        self.seat
    }

    /// Returns why the client is out of the game, if it is.
    pub fn disconnect_reason(&self) -> Option<&DisconnectReason> {
        self.disconnect_reason.as_ref()
    }

    /// Returns the seat and the name of every player.
    pub fn roster(&self) -> &[(PlayerId, String)] {
        &self.roster
    }

    /// Returns the sandbox's pickups and checkpoints.
    pub fn goals(&self) -> &Goals {
        &self.goals
    }

    /// Returns the measurements of the connection.
    pub fn stats(&self) -> NetworkStats {
        self.stats
    }

    /// Returns the events since the last call.
    pub fn take_events(&mut self) -> Vec<ClientEvent> {
        std::mem::take(&mut self.events)
    }

    /// Returns the predicted player and their surroundings, once play has begun.
    pub fn predicted(&self) -> Option<Predicted<'_>> {
        let prediction = self.prediction()?;
        Some(Predicted {
            actor: prediction.actor(),
            physics: &prediction.physics,
            level: prediction.arena.level(),
            time: prediction.time(),
        })
    }

    /// Returns where and when the player will land, if that is within `seconds`.
    pub fn predict_landing(&self, seconds: f32) -> Option<Landing> {
        self.prediction()?.predict_landing(seconds)
    }

    /// Returns what to draw at `now`, once play has begun.
    pub fn frame(&self, now: Duration) -> Option<Frame> {
        let mut frame = self.frame.clone()?;
        let blend = match self.clocks.prediction_tick(to_ticks(now)) {
            Some(tick) => tick + 1.0 - frame.later.time / DT,
            None => 1.0,
        };
        frame.blend = blend.clamp(0.0, 1.0) as f32;
        Some(frame)
    }

    fn prediction(&self) -> Option<&Prediction> {
        self.replica.as_ref()?.prediction.as_ref()
    }

    fn send(&mut self, message: &ToHost) {
        self.outbox.push(Payload::message(message));
    }

    fn push_event(&mut self, event: ClientEvent) {
        if self.events.len() < MAX_QUEUED_EVENTS {
            self.events.push(event);
        }
    }

    fn disconnect(&mut self, reason: DisconnectReason) {
        // The host reserves the seat of a player who has stalled, as it does after any lost
        // connection.
        let reason_for_host = match reason {
            DisconnectReason::Stalled => DisconnectReason::Stalled,
            _ => DisconnectReason::Left,
        };
        self.outbox.push(Payload::Close(reason_for_host));
        self.disconnect_reason.get_or_insert(reason);
    }
}
