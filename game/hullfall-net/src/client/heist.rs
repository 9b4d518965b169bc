//! What a client knows of a heist. Enemies are carried on by their velocity between words of them,
//! which come less often the farther off they are. Missiles are flown here, at the player's own time.

use std::collections::BTreeMap;
use std::sync::Arc;

use anydown::glam::Vec3;
use hullfall_sim::heist::{
    Blast, Board, Deed, Flash, Loot, Missile, MissileKind, Pack, Phase, Sighting, eyes, middle,
    passes_within,
};
use hullfall_sim::tuning::{self, DT};

use super::prediction::{GLIDE, Prediction};

/// Ticks before and after a word of an enemy for which its velocity is trusted.
const GUESSED: (f64, f64) = (-6.0, 24.0);
/// Metres by which a new word may differ from the guess and still be glided to.
const LONGEST_GLIDE: f32 = 12.0;
/// Metres from a burst within which a missile may be the one that burst.
const BURST_REACH: f32 = 20.0;
/// Missiles that are flown at once, and the most ticks that a new one is carried ahead.
const MAX_MISSILES: (usize, u64) = (512, 60);

/// A heist, at one of the client's ticks. Positions are in the frame of the board's sphere.
#[derive(Clone, Debug)]
pub struct Outlook {
    /// What the whole crew knows.
    pub board: Arc<Board>,
    /// The player's own things, with their weapons as predicted.
    pub pack: Pack,
    /// By slot, at the moment's `seen_tick`.
    pub foes: Vec<(u16, Sighting)>,
    /// By index.
    pub loot: Arc<BTreeMap<u16, Loot>>,
    /// What is in the air.
    pub missiles: Vec<Missile>,
}

struct Track {
    told: Sighting,
    tick: u64,
    /// As it was last shown, and what is added so that a correction is a glide.
    shown: Option<Sighting>,
    unshown: Option<Vec3>,
}

#[derive(Default)]
pub(super) struct Lookout {
    pub(super) board: Option<Arc<Board>>,
    foes: BTreeMap<u16, Track>,
    loot: Arc<BTreeMap<u16, Loot>>,
    missiles: Vec<Missile>,
}

impl Track {
    fn show(&mut self, seen_tick: f64) -> Sighting {
        let seconds = ((seen_tick - self.tick as f64).clamp(GUESSED.0, GUESSED.1) * DT) as f32;
        let guess = self.told.position + self.told.velocity * seconds;
        let jump = self
            .shown
            .map(|shown| shown.position + shown.velocity * DT as f32 - guess);
        let unshown = self
            .unshown
            .or(jump.filter(|jump| jump.length() < LONGEST_GLIDE))
            .unwrap_or_default()
            * GLIDE;
        self.unshown = Some(unshown);
        let rotation = self.shown.map_or(self.told.rotation, |shown| {
            shown.rotation.lerp(self.told.rotation, 0.25)
        });
        *self.shown.insert(Sighting {
            position: guess + unshown,
            rotation,
            ..self.told
        })
    }
}

impl Lookout {
    pub(super) fn sight(&mut self, slot: u16, tick: u64, told: Option<Sighting>) {
        let old = self.foes.remove(&slot);
        if let Some(told) = told {
            let shown = old
                .filter(|old| old.told.life == told.life)
                .and_then(|old| old.shown);
            self.foes.insert(
                slot,
                Track {
                    told,
                    tick,
                    shown,
                    unshown: None,
                },
            );
        }
    }

    pub(super) fn find(&mut self, index: u16, told: Option<Loot>) {
        let loot = Arc::make_mut(&mut self.loot);
        loot.remove(&index);
        loot.extend(told.map(|told| (index, told)));
    }

    /// Takes a flash from the snapshot of `tick`.
    pub(super) fn glimpse(&mut self, flash: &Flash, tick: u64, own: &Prediction) {
        match *flash {
            Flash::Launched { mut missile, .. } if self.missiles.len() < MAX_MISSILES.0 => {
                let mut since = (tick..own.tick).take(MAX_MISSILES.1 as usize);
                let is_flying = since.all(|tick| missile.fly(own.arena.level(), tick as f64 * DT));
                self.missiles.extend(is_flying.then_some(missile));
            }
            Flash::Burst {
                blast: Blast::Grenade,
                at,
            } => {
                let is_it = |one: &Missile| {
                    one.kind == MissileKind::Grenade && one.position.distance(at) < BURST_REACH
                };
                self.missiles
                    .iter()
                    .position(is_it)
                    .into_iter()
                    .for_each(|index| _ = self.missiles.remove(index));
            }
            _ => {}
        }
    }

    /// After the tick that `own` has just run.
    pub(super) fn advance(&mut self, own: &Prediction, seen_tick: f64) -> Option<Outlook> {
        let (board, pack, player) = (self.board.clone()?, own.pack?, &own.player().character);
        let is_here = board.phase == Phase::Raid && own.arena.zone() == board.depth;
        if let Some((Deed::Fired(weapon), aim)) = own.deed {
            self.missiles.extend(
                (tuning::gun(weapon).pellets == 0)
                    .then(|| Missile::lobbed(eyes(player), aim, player.velocity)),
            );
        }
        self.missiles.retain_mut(|missile| {
            let (from, flies_on) = (
                missile.position,
                missile.fly(own.arena.level(), own.tick as f64 * DT),
            );
            let girth = if missile.kind == MissileKind::Shell {
                tuning::FLAK.1
            } else {
                0.5
            };
            let is_on_player = || {
                passes_within(
                    (from, missile.position),
                    (middle(player), middle(player)),
                    girth,
                )
                .is_some()
            };
            is_here && flies_on && (missile.kind == MissileKind::Grenade || !is_on_player())
        });
        let foes = self
            .foes
            .iter_mut()
            .filter(|_| is_here)
            .map(|(&slot, track)| (slot, track.show(seen_tick)));
        let loot = if is_here {
            self.loot.clone()
        } else {
            Arc::default()
        };
        Some(Outlook {
            board,
            pack,
            foes: foes.collect(),
            loot,
            missiles: self.missiles.clone(),
        })
    }
}
