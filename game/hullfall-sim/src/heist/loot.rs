//! Loot: spawning it, taking it, carrying and throwing relics, and banking it.

use anydown::collision::{Collision, Ray};
use anydown::field::Gravity;
use anydown::glam::Vec3;
use anydown::{Level, Query};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Heist, HeistEvent, Site, TaskKind};
use crate::PlayerId;
use crate::tuning::{self, DT};

/// The fraction of its speed into a surface that a relic keeps when it bounces.
const RESTITUTION: f32 = 0.3;
/// The fraction of its speed along a surface that a relic keeps when it bounces.
const SLIDE_RETENTION: f32 = 0.7;
/// Metres a second below which a relic comes to rest.
const REST_SPEED: f32 = 0.8;
/// The cosine of the steepest slope that a relic rests on.
const MAX_REST_SLOPE_COS: f32 = 0.7;
/// Metres a second beyond which gravity does not speed a relic up.
const TERMINAL_SPEED: f32 = 60.0;
/// Metres by which a relic is kept off a surface that it hits.
const CONTACT_SKIN: f32 = 0.01;
/// Metres above its strongbox at which a relic appears.
const RELIC_SPAWN_HEIGHT: f32 = 1.2;
/// Metres a second at which a relic leaves its strongbox, upward.
const RELIC_POP_SPEED: f32 = 3.0;
/// Metres a second at which a relic leaves its strongbox, sideways.
const RELIC_DRIFT_SPEED: f32 = 2.0;
/// Metres beyond the exit at which a thrown relic is banked.
const RELIC_BANK_DISTANCE: f32 = 1.0;

/// A kind of loot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LootKind {
    /// Common loot, which is picked up by touching it and raises no alarm.
    Salvage,
    /// A hidden box, which raises no alarm.
    Cache,
    /// A box that raises an alarm when it is cracked.
    Strongbox,
    /// A large piece from a vault's strongbox. Carrying it takes both hands.
    Relic,
}

/// Where a piece of loot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LootState {
    /// The piece is in the world, at its position.
    Lying,
    /// The piece is in this player's hands.
    Carried(PlayerId),
    /// The piece has been pocketed or banked.
    Gone,
}

/// A piece of loot, as clients see it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loot {
    /// The kind of loot.
    pub kind: LootKind,
    /// Whether the piece is in the world, carried or gone.
    pub state: LootState,
    /// The point on the floor that the piece stands on, or the centre of a relic.
    pub position: Vec3,
    /// The unit vector against the piece's gravity.
    pub up: Vec3,
    /// The value in credits.
    pub value: u32,
}

impl Loot {
    pub(super) fn site(&self) -> Site {
        Site::new(self.position, self.up)
    }

    /// Returns whether this is a piece of `kind` that is still in the world.
    pub(super) fn is_available(&self, kind: LootKind) -> bool {
        self.kind == kind && self.state == LootState::Lying
    }
}

/// A piece of loot, with the state that only the host needs.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct LootItem {
    pub(super) loot: Loot,
    /// Whether this is a strongbox with a relic in it.
    holds_relic: bool,
    pub(super) has_raised_alarm: bool,
    /// The velocity of a relic in flight.
    velocity: Option<Vec3>,
    /// The gravity of the power that the last carrier was using, which a relic goes on falling with.
    inherited_gravity: Option<Vec3>,
    last_carrier: Option<PlayerId>,
}

impl LootItem {
    /// Moves a relic through one tick with a shape cast, and bounces it off what it hits.
    fn step(&mut self, level: &Level, time: f64) {
        let dt = DT as f32;
        let position = self.loot.position;
        if self.inherited_gravity.is_some()
            && level.field.refuses_powers(Query::new(position, time))
        {
            self.inherited_gravity = None;
        }
        let gravity = self
            .inherited_gravity
            .unwrap_or_else(|| level.field.gravity(position, time));
        self.loot.up = (-gravity).normalize_or(self.loot.up);

        let old_velocity = self.velocity.unwrap_or_default();
        let max_speed = TERMINAL_SPEED.max(old_velocity.length());
        let velocity = (old_velocity + gravity * dt).clamp_length_max(max_speed);
        let displacement = old_velocity.midpoint(velocity) * dt;
        let sweep =
            Ray::new(position, displacement, displacement.length()).radius(tuning::RELIC_RADIUS);
        let Some(hit) = level.world.cast(&sweep, time) else {
            self.loot.position = position + displacement;
            self.velocity = Some(velocity);
            return;
        };

        let relative = velocity - hit.velocity;
        let into_surface = hit.normal * relative.dot(hit.normal).min(0.0);
        let along_surface = relative - into_surface;
        let velocity = hit.velocity + along_surface * SLIDE_RETENTION - into_surface * RESTITUTION;
        let is_at_rest = velocity.length() < REST_SPEED
            && hit.normal.dot(self.loot.up) > MAX_REST_SLOPE_COS
            && hit.velocity == Vec3::ZERO;
        self.loot.position = sweep.at(hit.distance) + hit.normal * CONTACT_SKIN;
        self.velocity = if is_at_rest { None } else { Some(velocity) };
    }
}

impl Heist {
    /// Puts a piece of loot at each of the sphere's loot sockets.
    pub(super) fn spawn_loot(&mut self) {
        let value_scale = 1.0 + tuning::DEPTH_BONUS * self.status.depth as f32;
        for place in &self.layout.places {
            for (index, socket) in place.sockets.iter().enumerate() {
                if socket.tag != "loot" {
                    continue;
                }
                let holds_relic = place.kind == "vault" && index == 0;
                let (kind, value_range) = match &*socket.text {
                    "prize" if holds_relic => (LootKind::Strongbox, tuning::RELIC_VALUE),
                    "prize" => (LootKind::Strongbox, tuning::STRONGBOX_VALUE),
                    "cache" => (LootKind::Cache, tuning::CACHE_VALUE),
                    _ => (LootKind::Salvage, tuning::SALVAGE_VALUE),
                };
                let Site { position, up } = Site::of_socket(socket);
                let loot = Loot {
                    kind,
                    state: LootState::Lying,
                    position,
                    up,
                    value: (self.rng.random_range(value_range) as f32 * value_scale) as u32,
                };
                self.loot.push(LootItem {
                    loot,
                    holds_relic,
                    has_raised_alarm: false,
                    velocity: None,
                    inherited_gravity: None,
                    last_carrier: None,
                });
            }
        }
    }

    /// Picks up salvage that players touch, and moves the relics that are in flight.
    pub(super) fn update_loot(&mut self, level: &Level) {
        for index in 0..self.loot.len() {
            let item = &self.loot[index];
            if item.loot.is_available(LootKind::Salvage) {
                self.try_pick_up_salvage(index);
            } else if item.loot.state == LootState::Lying && item.velocity.is_some() {
                self.move_relic(level, index);
            }
        }
    }

    fn try_pick_up_salvage(&mut self, index: usize) {
        let position = self.loot[index].loot.position;
        let finder = self
            .crew
            .active()
            .find(|(_, member)| member.center().distance(position) < tuning::SALVAGE_REACH);
        if let Some((player, _)) = finder {
            self.take_loot(player, index);
        }
    }

    fn move_relic(&mut self, level: &Level, index: usize) {
        let time = self.time();
        let item = &mut self.loot[index];
        let is_out = self.layout.exit.distance_beyond(item.loot.position) > RELIC_BANK_DISTANCE;
        item.step(level, time);
        if is_out && let Some(player) = item.last_carrier {
            item.loot.state = LootState::Gone;
            let credits = item.loot.value;
            self.bank(player, credits);
        }
    }

    /// Lifts a relic, opens a strongbox that holds one, or pockets any other piece.
    pub(super) fn take_loot(&mut self, player: PlayerId, index: usize) {
        let item = &mut self.loot[index];
        let loot = item.loot;
        match loot.kind {
            LootKind::Relic => {
                item.loot.state = LootState::Carried(player);
                item.last_carrier = Some(player);
                self.crew[player].inventory.carrying = Some(index as u16);
            }
            LootKind::Strongbox if item.holds_relic => {
                let sideways = loot.up.any_orthonormal_vector();
                item.loot.kind = LootKind::Relic;
                item.loot.position = loot.site().above(RELIC_SPAWN_HEIGHT);
                item.velocity = Some(loot.up * RELIC_POP_SPEED + sideways * RELIC_DRIFT_SPEED);
            }
            _ => {
                item.loot.state = LootState::Gone;
                let weapons = &mut self.crew[player].inventory.weapons;
                weapons.add_ammunition(tuning::AMMO_PER_LOOT);
                self.pocket(player, loot.value);
            }
        }
        match loot.kind {
            LootKind::Salvage => self.advance_tasks(|task| task.kind == TaskKind::Salvage),
            LootKind::Cache => self.advance_tasks(|task| {
                task.kind == TaskKind::Cache && task.site == Some(loot.site())
            }),
            LootKind::Strongbox => self.advance_tasks(|task| task.kind == TaskKind::Crack),
            LootKind::Relic => {}
        }
    }

    /// Adds credits to a player's pocket. They are lost if the player dies before getting out.
    pub(super) fn pocket(&mut self, player: PlayerId, credits: u32) {
        self.crew[player].inventory.pocketed += credits;
        self.events.push(HeistEvent::LootTaken { player, credits });
    }

    /// Releases the relic that a player is carrying, if any, at their velocity plus `throw_velocity`.
    pub(super) fn release_relic(&mut self, player: PlayerId, throw_velocity: Vec3) {
        if let Some(member) = self.crew.get_mut(player)
            && let Some(index) = member.inventory.carrying.take()
            && let Some(item) = self.loot.get_mut(usize::from(index))
        {
            let character = &member.character;
            item.loot.state = LootState::Lying;
            item.loot.position = member.center();
            item.velocity = Some(character.velocity + throw_velocity);
            item.inherited_gravity = character.powers.active().map(|_| character.gravity);
        }
    }

    /// Banks a player's pocketed credits, and the relic that they are carrying.
    pub(super) fn bank_inventory(&mut self, player: PlayerId) {
        let inventory = &mut self.crew[player].inventory;
        let mut credits = std::mem::take(&mut inventory.pocketed);
        if let Some(index) = inventory.carrying.take()
            && let Some(item) = self.loot.get_mut(usize::from(index))
        {
            item.loot.state = LootState::Gone;
            credits += item.loot.value;
        }
        self.bank(player, credits);
    }

    fn bank(&mut self, player: PlayerId, credits: u32) {
        if credits == 0 {
            return;
        }
        // A relic's thrower may have left the game while it was in flight.
        if let Some(member) = self.crew.get_mut(player) {
            member.status.banked += credits;
        }
        self.events.push(HeistEvent::LootBanked { player, credits });
    }
}
