//! The game that is being played, as this frame shows it.
//!
//! The window holds no rules and talks only to a client. Once a frame, [`Session`] copies what the client
//! knows, and everything that draws reads that copy. Each of its jobs has a file:
//!
//! | file | job |
//! | --- | --- |
//! | `start`, `link` | starting a solo, hosted or joined game, and reaching its client |
//! | `clock` | the frame's length, pausing, and stopping for a screenshot |
//! | `interpolation` | players, bodies and scene time between the client's last two ticks |
//! | `vehicles` | vehicles between those ticks, and the one that the player drives |
//! | `enemies` | enemies as this frame and the last one show them |
//! | `events` | what has happened since the last frame |
//! | `fast_forward` | skipping ahead while a bot plays |
//! | `heist` | questions about the heist, and about the player's part in it |
//! | `reload` | hot reloading of the scene's file |
//! | `saves` | the player's profile |
//! | `tally` | the record of a run |

mod clock;
mod enemies;
mod events;
mod fast_forward;
mod heist;
mod interpolation;
pub(crate) mod link;
mod reload;
pub(crate) mod saves;
pub(crate) mod start;
mod tally;
mod vehicles;

use std::sync::Arc;
use std::time::Duration;

use anydown::collision::Collision;
use anydown::formats::Problem;
use anydown::{Level, glam};
use bevy::prelude::*;
use bevy_anydown::SceneTime;
use hullfall_bots::Bot;
use hullfall_net::{Client, Controls, DisconnectReason, Frame, Waiting};
use hullfall_sim::{Arena, Goals, PlayerId};

pub(crate) use self::enemies::{TrackedEnemy, has_gravity_swung};
pub(crate) use self::heist::Raid;
pub(crate) use self::interpolation::{InterpolatedPlayer, LocalBot};
pub(crate) use self::tally::{PlayerRecord, Tally};

use self::clock::Clock;
use self::enemies::Enemies;
use self::events::FrameEvents;
use self::link::Link;
use crate::base::{FramePhase, MenuStatus};

/// The time between checks for the client's first frame.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (sync_with_client, reload::sync_level)
            .chain()
            .in_set(FramePhase::Sync),
    )
    .add_systems(Update, saves::save_banked_loot.in_set(FramePhase::Follow));
}

/// What the client knows besides the state of the world.
#[derive(Default)]
pub(crate) struct ClientStatus {
    /// The sandbox's pickups and checkpoints.
    pub(crate) goals: Goals,
    /// The ID and name of every player in the game.
    pub(crate) roster: Vec<(PlayerId, String)>,
    pub(crate) disconnect_reason: Option<DisconnectReason>,
    /// What the game is standing still for, after a change of level or while rejoining.
    pub(crate) waiting: Option<Waiting>,
    /// The direction in which the bot looks, if one is playing in the player's place.
    pub(crate) autopilot_look_direction: Option<glam::Vec3>,
}

impl ClientStatus {
    fn read(client: &Client) -> Self {
        Self {
            goals: client.goals().clone(),
            roster: client.roster().to_vec(),
            disconnect_reason: client.disconnect_reason().cloned(),
            waiting: client.waiting(),
            autopilot_look_direction: client.autopilot().and_then(Bot::look_direction),
        }
    }
}

#[derive(Resource)]
pub(crate) struct Session {
    pub(crate) link: Link,
    pub(crate) status: ClientStatus,
    pub(crate) clock: Clock,
    pub(crate) events: FrameEvents,
    pub(crate) enemies: Enemies,
    pub(crate) tally: Tally,
    /// The offset that was added to every position in this frame, if the player has crossed into another zone.
    pub(crate) origin_shift: Option<glam::Vec3>,
    /// The sandbox's navigation bot, which is shown like a player.
    pub(crate) local_bot: Option<LocalBot>,
    /// Whether this game is only the scenery behind the title menu.
    pub(crate) is_backdrop: bool,
    /// The client's last two ticks.
    frame: Frame,
    /// The reason why the level that was last saved could not be sent to guests.
    share_error: Option<Problem>,
}

impl Session {
    /// Blocks until the client has a frame to draw. A solo game then stays paused until the window's first frame.
    ///
    /// While it blocks, it calls `keep_waiting` with what it is waiting for and the link's time. That returns
    /// false to give up.
    pub(crate) fn begin(
        link: Link,
        mut keep_waiting: impl FnMut(Option<Waiting>, Duration) -> bool,
    ) -> Result<Self, DisconnectReason> {
        if let Link::Solo(solo) = &link {
            solo.fast_forward(|solo, now| {
                solo.client.frame(now).is_some() || solo.client.disconnect_reason().is_some()
            });
        }
        let frame = loop {
            let frame = link.with(|client, now| match client.disconnect_reason() {
                Some(reason) => Err(reason.clone()),
                None => Ok(client.frame(now)),
            })?;
            if let Some(frame) = frame {
                break frame;
            }
            std::thread::sleep(POLL_INTERVAL);
            let (waiting, now) = link.with(|client, now| (client.waiting(), now));
            if !keep_waiting(waiting, now) {
                return Err(DisconnectReason::Left);
            }
        };
        Ok(Self {
            link,
            status: ClientStatus::default(),
            clock: Clock::default(),
            events: FrameEvents::default(),
            enemies: Enemies::default(),
            tally: Tally::default(),
            origin_shift: None,
            local_bot: None,
            is_backdrop: false,
            frame,
            share_error: None,
        })
    }

    /// Returns the client's last two ticks.
    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Returns the seconds of play in this frame.
    pub(crate) fn dt(&self) -> f32 {
        self.clock.dt
    }

    /// Returns a number that tells this game from every other.
    pub(crate) fn run_id(&self) -> u64 {
        self.frame.run_id
    }

    /// Returns the zone that the player is in. Everything is drawn in that zone's coordinates.
    pub(crate) fn arena(&self) -> &Arena {
        &self.frame.arena
    }

    /// Returns the level, with each vehicle where it is drawn. That may be a new copy in each tick.
    pub(crate) fn level(&self) -> &Arc<Level> {
        self.arena().level()
    }

    /// Returns the level as it was loaded, which stays the same until another is.
    pub(crate) fn original_level(&self) -> &Arc<Level> {
        self.arena().original_level()
    }

    /// Returns a player's name, or an empty string for one who is not in the game.
    pub(crate) fn player_name(&self, player: PlayerId) -> &str {
        self.status
            .roster
            .iter()
            .find(|(id, _)| *id == player)
            .map_or("", |(_, name)| name)
    }

    /// Sends the player's input to the client, unless a bot is playing.
    pub(crate) fn send_controls(&self, controls: Controls) {
        self.link.with(|client, _| {
            if client.autopilot::<Bot>().is_none() {
                client.set_controls(controls);
            }
        });
    }

    /// Calls `query` with the level's collision, which includes loose bodies once the client is predicting.
    pub(crate) fn with_collision<T>(&self, query: impl FnOnce(&dyn Collision) -> T) -> T {
        self.link.with(|client, _| match client.predicted() {
            Some(predicted) => query(&predicted.physics.collision(self.level())),
            None => query(&self.level().world),
        })
    }

    /// Takes the client's latest frame, status and events.
    fn read_client(&mut self) {
        self.origin_shift = None;
        let frame = self.link.with(|client, now| {
            self.status = ClientStatus::read(client);
            self.clock.advance_to(now);
            let frame = client.frame(now);
            self.events = FrameEvents::sorted(client.take_events());
            frame
        });
        if let Some(frame) = frame {
            self.set_frame(frame);
        }
        self.tally.add_frame(&self.frame, &self.events.game);
        self.update_enemies();
    }

    /// Replaces the frame, and notes the origin shift if the new one is in another zone of the same game.
    fn set_frame(&mut self, frame: Frame) {
        let old_zone = self.arena().zone();
        let is_same_game = frame.run_id == self.run_id();
        self.frame = frame;
        if is_same_game && self.arena().zone() != old_zone {
            self.origin_shift = self.arena().offset_from(old_zone);
        }
    }
}

/// Takes the client's latest frame, status and events, and lets a solo game run or pause.
pub(crate) fn sync_with_client(
    mut session: ResMut<Session>,
    menu: Res<MenuStatus>,
    mut scene_time: ResMut<SceneTime>,
) {
    if session.clock.has_stopped() {
        session.events = FrameEvents::default();
        session.origin_shift = None;
        session.clock.dt = 0.0;
        session.update_enemies();
        return;
    }
    session.read_client();
    let is_paused = menu.is_pausing && !session.is_backdrop;
    session.link.run_until(session.clock.run_limit(is_paused));
    scene_time.0 = session.time();
}
