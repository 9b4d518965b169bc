//! Loot: where it lies, picking it up, carrying and throwing the big pieces, and getting it out.

use anydown::collision::{Collision, Ray};
use anydown::field::Gravity;
use anydown::glam::Vec3;
use anydown::{Level, Query};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::layout::site;
use super::{Heist, Job, Notice};
use crate::PlayerId;
use crate::tuning::{self, DT};

/// The parts of its speed into a surface, and along it, that a relic keeps in a bounce.
const BOUNCE: (f32, f32) = (0.3, 0.7);
/// Metres a second under which it comes to rest, and above which it falls no faster.
const SPEEDS: (f32, f32) = (0.8, 60.0);

/// A kind of loot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LootKind {
    /// Common and quiet. It is picked up by touching it, and has ammunition too.
    Salvage,
    /// Hidden, and quiet.
    Cache,
    /// Cracking it raises an alarm.
    Strongbox,
    /// A big piece, out of a vault's strongbox. It takes both hands.
    Relic,
}

/// Where a piece of loot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Whereabouts {
    /// At its position.
    Lying,
    /// In this player's hands.
    Carried(PlayerId),
    /// It has been taken.
    Gone,
}

/// A piece of loot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loot {
    /// Which kind.
    pub kind: LootKind,
    /// Where it is.
    pub whereabouts: Whereabouts,
    /// On the floor, or for a relic, its middle.
    pub position: Vec3,
    /// Against its gravity.
    pub up: Vec3,
    /// Credits.
    pub value: u32,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(super) struct Piece {
    pub(super) loot: Loot,
    /// It is a strongbox with a relic in it.
    holds_relic: bool,
    /// An alarm has been raised for it.
    pub(super) is_forced: bool,
    /// None at rest.
    velocity: Option<Vec3>,
    /// The gravity of the power that its last carrier was using.
    gravity: Option<Vec3>,
    carrier: Option<PlayerId>,
}

impl Heist {
    pub(super) fn scatter_loot(&mut self) {
        let bonus = 1.0 + tuning::DEPTH_BONUS * self.board.depth as f32;
        for place in &self.layout.places {
            for (index, socket) in place
                .sockets
                .iter()
                .enumerate()
                .filter(|(_, socket)| socket.tag == "loot")
            {
                let holds_relic = place.kind == "vault" && index == 0;
                let (kind, values) = match &*socket.text {
                    "prize" if holds_relic => (LootKind::Strongbox, tuning::RELIC),
                    "prize" => (LootKind::Strongbox, tuning::STRONGBOX.0),
                    "cache" => (LootKind::Cache, tuning::CACHE.0),
                    _ => (LootKind::Salvage, tuning::SALVAGE),
                };
                let ((position, up), value) = (
                    site(socket),
                    (self.dice.random_range(values) as f32 * bonus) as u32,
                );
                let loot = Loot {
                    kind,
                    whereabouts: Whereabouts::Lying,
                    position,
                    up,
                    value,
                };
                let (is_forced, velocity, gravity, carrier) = (false, None, None, None);
                self.loot.push(Piece {
                    loot,
                    holds_relic,
                    is_forced,
                    velocity,
                    gravity,
                    carrier,
                });
            }
        }
    }

    /// Opens it, pockets it or lifts it, as its kind asks.
    pub(super) fn take(&mut self, player: PlayerId, index: usize) {
        let piece = &mut self.loot[index];
        let Loot {
            kind,
            position,
            up,
            value,
            ..
        } = piece.loot;
        match kind {
            LootKind::Relic => {
                (piece.loot.whereabouts, piece.carrier) =
                    (Whereabouts::Carried(player), Some(player));
                return self.change(player, |member| member.pack.carrying = Some(index as u16));
            }
            LootKind::Strongbox if piece.holds_relic => {
                (piece.loot.kind, piece.loot.position) = (LootKind::Relic, position + up * 1.2);
                piece.velocity = Some(up * 3.0 + up.any_orthonormal_vector() * 2.0);
            }
            _ => {
                piece.loot.whereabouts = Whereabouts::Gone;
                self.change(player, |member| {
                    member.pack.arms.restock(tuning::AMMUNITION_FOUND.0)
                });
                self.pocket(player, value);
            }
        }
        match kind {
            LootKind::Salvage => self.count(|task| task.job == Job::Salvage),
            LootKind::Cache => {
                self.count(|task| task.job == Job::Cache && task.site == Some((position, up)))
            }
            _ => self.count(|task| task.job == Job::Crack),
        }
    }

    pub(super) fn pocket(&mut self, player: PlayerId, credits: u32) {
        self.change(player, |member| member.pack.pocketed += credits);
        self.notices.push(Notice::Took { player, credits });
    }

    /// Lets go of what the player carries, with this much more velocity than they have.
    pub(super) fn let_go(&mut self, player: PlayerId, throw: Vec3) {
        let Some(member) = self.crew.get_mut(&player) else {
            return;
        };
        let Some(piece) = member
            .pack
            .carrying
            .take()
            .and_then(|index| self.loot.get_mut(usize::from(index)))
        else {
            return;
        };
        let character = &member.character;
        (piece.loot.whereabouts, piece.loot.position) = (Whereabouts::Lying, member.middle());
        piece.velocity = Some(character.velocity + throw);
        piece.gravity = character.powers.active().map(|_| character.gravity);
    }

    /// Banks all that a player has.
    pub(super) fn cash_in(&mut self, player: PlayerId) {
        let Some(member) = self.crew.get_mut(&player) else {
            return;
        };
        let mut credits = std::mem::take(&mut member.pack.pocketed);
        if let Some(piece) = member
            .pack
            .carrying
            .take()
            .and_then(|index| self.loot.get_mut(usize::from(index)))
        {
            piece.loot.whereabouts = Whereabouts::Gone;
            credits += piece.loot.value;
        }
        self.bank(player, credits);
    }

    fn bank(&mut self, player: PlayerId, credits: u32) {
        if credits > 0 {
            self.change(player, |member| member.standing.banked += credits);
            self.notices.push(Notice::Banked { player, credits });
        }
    }

    pub(super) fn move_loot(&mut self, level: &Level) {
        for index in 0..self.loot.len() {
            let Piece {
                loot,
                velocity,
                carrier,
                ..
            } = self.loot[index];
            match loot.whereabouts {
                Whereabouts::Lying if loot.kind == LootKind::Salvage => {
                    let finder = self
                        .at_large()
                        .find(|(_, one)| one.middle().distance(loot.position) < tuning::REACH.1);
                    finder
                        .map(|(player, _)| player)
                        .into_iter()
                        .for_each(|player| self.take(player, index));
                }
                Whereabouts::Lying if velocity.is_some() => {
                    let time = self.time();
                    self.loot[index].fall(level, time);
                    if let Some(player) =
                        carrier.filter(|_| self.layout.gates[1].beyond(loot.position) > 1.0)
                    {
                        self.loot[index].loot.whereabouts = Whereabouts::Gone;
                        self.bank(player, loot.value);
                    }
                }
                _ => {}
            }
        }
    }
}

impl Piece {
    fn fall(&mut self, level: &Level, time: f64) {
        let (position, dt) = (self.loot.position, DT as f32);
        self.gravity = self
            .gravity
            .filter(|_| !level.field.refuses_powers(Query::new(position, time)));
        let gravity = self
            .gravity
            .unwrap_or_else(|| level.field.gravity(position, time));
        let before = self.velocity.unwrap_or_default();
        let velocity = (before + gravity * dt).clamp_length_max(SPEEDS.1.max(before.length()));
        let stride = before.midpoint(velocity) * dt;
        let path = Ray::new(position, stride, stride.length()).radius(tuning::THROW.1);
        self.loot.up = (-gravity).normalize_or(self.loot.up);
        (self.loot.position, self.velocity) = match level.world.cast(&path, time) {
            None => (position + stride, Some(velocity)),
            Some(hit) => {
                let own = velocity - hit.velocity;
                let into = hit.normal * own.dot(hit.normal).min(0.0);
                let velocity = hit.velocity + (own - into) * BOUNCE.1 - into * BOUNCE.0;
                let rests = velocity.length() < SPEEDS.0
                    && hit.normal.dot(self.loot.up) > 0.7
                    && hit.velocity == Vec3::ZERO;
                (
                    path.at(hit.distance) + hit.normal * 0.01,
                    Some(velocity).filter(|_| !rests),
                )
            }
        };
    }
}
