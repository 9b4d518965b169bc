//! Render interpolation between the client's last two ticks.
//!
//! The simulation runs at a fixed rate and the window at any rate. So each frame shows a moment between
//! those two ticks, and is up to one tick behind the client.

use anydown::Pose;
use anydown::motion::Character;
use anydown_rapier::{Actor, Posture};
use hullfall_net::PlayerView;
use hullfall_sim::tuning::DT;
use hullfall_sim::{DummyId, PlayerId};

use super::Session;

/// A character that this window simulates by itself, at its last two ticks.
pub(crate) struct LocalBot {
    pub(crate) earlier: PlayerView,
    pub(crate) later: PlayerView,
    /// The interpolation factor, from 0 at `earlier` to 1 at `later`.
    pub(crate) blend: f32,
}

/// One player or dummy, between two ticks.
#[derive(Clone, Copy)]
pub(crate) struct InterpolatedPlayer<'a, Id = PlayerId> {
    earlier: &'a PlayerView<Id>,
    /// The player at the later tick, for whatever is not interpolated.
    pub(crate) latest: &'a PlayerView<Id>,
    blend: f32,
}

impl<'a, Id: Copy + PartialEq> InterpolatedPlayer<'a, Id> {
    /// Pairs `latest` with its view among those of the `earlier` tick.
    fn new(earlier: &'a [PlayerView<Id>], latest: &'a PlayerView<Id>, blend: f32) -> Self {
        // A player who has just joined or respawned has nothing to be interpolated from.
        let is_same = |earlier: &&PlayerView<Id>| {
            earlier.id == latest.id && earlier.spawn_count == latest.spawn_count
        };
        Self {
            earlier: earlier.iter().find(is_same).unwrap_or(latest),
            latest,
            blend,
        }
    }

    pub(crate) fn id(&self) -> Id {
        self.latest.id
    }

    pub(crate) fn character(&self) -> Character {
        let earlier = &self.earlier.actor.character;
        let later = &self.latest.actor.character;
        let mut character = earlier.toward(later, self.blend);
        character.position = earlier.position.lerp(later.position, self.blend);
        character
    }

    /// Returns the poses of the body's parts in the world: the `animated` ones, blended with any ragdoll.
    pub(crate) fn posture(&self, animated: &Posture) -> Posture {
        let earlier = self.earlier.actor.posture(animated);
        earlier.toward(&self.latest.actor.posture(animated), self.blend)
    }
}

impl Session {
    /// Returns the scene time that this frame shows, in seconds.
    pub(crate) fn time(&self) -> f64 {
        let earlier = self.frame.earlier.time;
        earlier + (self.frame.later.time - earlier) * f64::from(self.frame.blend)
    }

    /// Returns the fractional tick that this frame shows.
    pub(crate) fn tick(&self) -> f64 {
        self.time() / DT
    }

    /// Returns the seconds from this frame until `tick`.
    pub(crate) fn seconds_until(&self, tick: u64) -> f32 {
        (tick as f64 * DT - self.time()) as f32
    }

    /// Returns the seconds by which this frame is behind the client's last tick.
    pub(crate) fn render_delay(&self) -> f32 {
        (1.0 - self.frame.blend) * DT as f32
    }

    /// Iterates over the local player, then each teammate, and then the sandbox's bot.
    pub(crate) fn players(&self) -> impl Iterator<Item = InterpolatedPlayer<'_>> {
        let frame = &self.frame;
        let players = frame
            .later
            .players
            .iter()
            .map(|latest| InterpolatedPlayer::new(&frame.earlier.players, latest, frame.blend));
        let bot = self.local_bot.as_ref().map(|bot| InterpolatedPlayer {
            earlier: &bot.earlier,
            latest: &bot.later,
            blend: bot.blend,
        });
        players.chain(bot)
    }

    pub(crate) fn dummies(&self) -> impl Iterator<Item = InterpolatedPlayer<'_, DummyId>> {
        let frame = &self.frame;
        let dummies = frame.later.dummies.iter();
        dummies.map(|latest| InterpolatedPlayer::new(&frame.earlier.dummies, latest, frame.blend))
    }

    /// Iterates over everyone in [`Session::players`] but the local player.
    pub(crate) fn teammates(&self) -> impl Iterator<Item = InterpolatedPlayer<'_>> {
        self.players().skip(1)
    }

    pub(crate) fn player(&self, id: PlayerId) -> Option<InterpolatedPlayer<'_>> {
        self.players().find(|player| player.id() == id)
    }

    /// Returns a player's character as this frame shows it.
    pub(crate) fn character_of(&self, id: PlayerId) -> Option<Character> {
        self.player(id).map(|player| player.character())
    }

    /// Returns the local player at the client's last tick.
    pub(crate) fn local_player(&self) -> &PlayerView {
        &self.frame.later.players[0]
    }

    pub(crate) fn local_id(&self) -> PlayerId {
        self.local_player().id
    }

    /// Returns the local player's actor at the client's last tick.
    pub(crate) fn local_actor(&self) -> &Actor {
        &self.local_player().actor
    }

    /// Returns the local player's character as this frame shows it.
    pub(crate) fn local_character(&self) -> Character {
        self.players()
            .next()
            .map_or(self.local_actor().character, |player| player.character())
    }

    /// Returns the pose in which this frame shows the loose body with this index, unless it has been removed.
    pub(crate) fn body_pose(&self, index: usize) -> Option<Pose> {
        let later = (*self.frame.later.bodies.get(index)?)?;
        let earlier = (*self.frame.earlier.bodies.get(index)?).unwrap_or(later);
        Some(Pose {
            position: earlier.position.lerp(later.position, self.frame.blend),
            rotation: earlier.rotation.slerp(later.rotation, self.frame.blend),
        })
    }
}
