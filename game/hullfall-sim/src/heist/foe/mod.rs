//! Enemies. Each has senses, a mind, a way of getting about on the toolkit's controllers and planner,
//! and an attack that it announces.

mod attack;
mod boss;
mod reading;
mod senses;
mod tactics;
mod travel;

use anydown::Level;
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Character, Stance};
use serde::{Deserialize, Serialize};

pub(super) use self::boss::Boss;
pub(super) use self::reading::Reading;
pub(super) use self::senses::is_clear;

use self::attack::Attack;
use self::travel::Travel;
use super::combat::{Impact, passes_within};
use super::{Heist, Job};
use crate::PlayerId;
use crate::tuning::{self, MAX_REWIND, body, breed, ticks};

/// Ticks between an enemy's looks round.
const THINK_EVERY: u64 = 10;
/// Enemies that may search for a route in one tick.
const PLANNERS: usize = 3;
/// Metres a second that a blow which fells an enemy gives it.
const KNOCK: f32 = 6.0;

/// A kind of enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FoeKind {
    /// It runs over walls and ceilings, and bites.
    Crawler,
    /// It flies, and keeps over its prey's head.
    Drone,
    /// It shifts gravity to chase and to flank.
    Trooper,
    /// It is slow and tough, and its shells burst in the air.
    Heavy,
    /// The boss.
    Warden,
    /// A lock on the key place. It only waits to be shot.
    Emitter,
}

impl FoeKind {
    /// The two ends of the axis of one whose feet are here.
    pub fn axis(self, feet: Vec3, up: Vec3) -> (Vec3, Vec3) {
        let body = body(self);
        (
            feet + up * body.radius,
            feet + up * (body.height - body.radius),
        )
    }
}

/// What an enemy is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mood {
    /// It knows of nobody.
    Patrol,
    /// It has heard or glimpsed something.
    Search,
    /// It is after this player.
    Hunt(PlayerId),
    /// It is dead.
    Dead,
}

/// An attack that is being announced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tell {
    /// Its kind's own: bolts, a shell or a bite.
    Attack,
    /// The boss turns its hall's gravity.
    Heave,
    /// It draws everyone to itself, and then bursts.
    Well,
    /// It falls at a player.
    Slam,
}

/// An enemy, as a player may know it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// Which kind.
    pub kind: FoeKind,
    /// Tells it from the last that had its slot.
    pub life: u8,
    /// An objective asks for its death.
    pub is_marked: bool,
    /// It cannot be hurt until that objective's turn has come.
    pub is_shielded: bool,
    /// It is using a gravity power.
    pub is_shifted: bool,
    /// What its body is doing.
    pub stance: Stance,
    /// What it is about.
    pub mood: Mood,
    /// What it is announcing.
    pub tell: Option<Tell>,
    /// From 1 down to 0.
    pub health: f32,
    /// Its feet.
    pub position: Vec3,
    /// Takes Y to its up and −Z to its facing.
    pub rotation: Quat,
    /// Metres a second.
    pub velocity: Vec3,
    /// What it feels.
    pub gravity: Vec3,
}

impl Sighting {
    /// The two ends of its axis.
    pub fn axis(&self) -> (Vec3, Vec3) {
        self.kind.axis(self.position, self.rotation * Vec3::Y)
    }

    /// The middle of its body.
    pub fn middle(&self) -> Vec3 {
        self.axis().0.midpoint(self.axis().1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
enum Mind {
    /// It picks somewhere else to stroll to at this tick.
    Patrol {
        until: u64,
    },
    Search {
        at: Vec3,
        until: u64,
    },
    /// It last saw the player there and then.
    Hunt {
        player: PlayerId,
        at: Vec3,
        seen: u64,
    },
    Dead {
        until: u64,
    },
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Foe {
    pub(super) kind: FoeKind,
    pub(super) character: Character,
    pub(super) health: f32,
    /// Where it began, and comes back to.
    pub(super) post: Vec3,
    post_up: Vec3,
    /// The objective that asks for its death.
    pub(super) job: Option<Job>,
    pub(super) is_shielded: bool,
    /// It came with a wave, and leaves once it has given up and nobody is near.
    pub(super) is_passing: bool,
    life: u8,
    full_health: f32,
    mind: Mind,
    /// Seconds for which it has had someone in sight.
    suspicion: f32,
    /// Its prey was in sight when it last looked.
    sees_prey: bool,
    pub(super) is_asleep: bool,
    attack: Attack,
    travel: Travel,
    /// Newest first: its feet and its up at the end of each of the last ticks.
    past: [(Vec3, Vec3); MAX_REWIND + 1],
}

impl Foe {
    fn new(kind: FoeKind, (post, up): (Vec3, Vec3), health: f32, life: u8) -> Self {
        Self {
            kind,
            character: Character::leaning(post, up),
            health,
            post,
            post_up: up,
            job: None,
            is_shielded: false,
            is_passing: false,
            life,
            full_health: health,
            mind: Mind::Patrol { until: 0 },
            suspicion: 0.0,
            sees_prey: false,
            is_asleep: true,
            attack: Attack::default(),
            travel: Travel::default(),
            past: [(post, up); MAX_REWIND + 1],
        }
    }

    pub(super) fn is_alive(&self) -> bool {
        !matches!(self.mind, Mind::Dead { .. })
    }

    pub(super) fn is_roused(&self) -> bool {
        matches!(self.mind, Mind::Search { .. } | Mind::Hunt { .. })
    }

    fn is_after(&self, player: PlayerId) -> bool {
        matches!(self.mind, Mind::Hunt { player: prey, .. } if prey == player)
    }

    pub(super) fn middle(&self) -> Vec3 {
        let (feet, head) = self.kind.axis(self.character.position, self.character.up);
        feet.midpoint(head)
    }

    fn eyes(&self) -> Vec3 {
        self.kind.axis(self.character.position, self.character.up).1
    }

    /// The part of the way along `path` at which that meets it as it was `ago` ticks back.
    pub(super) fn meets(&self, path: (Vec3, Vec3), ago: usize) -> Option<f32> {
        let (feet, up) = self.past[ago];
        passes_within(path, self.kind.axis(feet, up), breed(self.kind).girth)
    }

    /// `player` is at `from`.
    pub(super) fn suffer(&mut self, impact: Impact, player: PlayerId, from: Vec3, tick: u64) {
        self.health -= impact.damage;
        let is_light = matches!(
            self.kind,
            FoeKind::Crawler | FoeKind::Drone | FoeKind::Trooper
        );
        if self.health <= 0.0 {
            self.mind = Mind::Dead {
                until: tick + ticks(tuning::CORPSE_TIME),
            };
            self.fell(impact.way, tuning::CORPSE_TIME * 2.0);
        } else if self.kind != FoeKind::Emitter {
            (self.mind, self.is_asleep) = (
                Mind::Hunt {
                    player,
                    at: from,
                    seen: tick,
                },
                false,
            );
            if is_light && impact.damage >= tuning::STAGGER.0 {
                self.fell(impact.way, tuning::STAGGER.1);
            }
        }
    }

    /// Whatever power it was using stays on.
    fn fell(&mut self, way: Vec3, seconds: f32) {
        (
            self.character.timers.invulnerable,
            self.is_asleep,
            self.attack,
        ) = (0.0, false, Attack::default());
        self.character.hit(0.0, seconds);
        self.character.velocity += way * KNOCK;
    }

    pub(super) fn sighting(&self) -> Sighting {
        let character = &self.character;
        Sighting {
            kind: self.kind,
            life: self.life,
            is_marked: self.job.is_some(),
            is_shielded: self.is_shielded,
            is_shifted: character.powers.active().is_some(),
            stance: if self.is_asleep {
                Stance::Grounded
            } else {
                character.stance
            },
            mood: match self.mind {
                Mind::Patrol { .. } => Mood::Patrol,
                Mind::Search { .. } => Mood::Search,
                Mind::Hunt { player, .. } => Mood::Hunt(player),
                Mind::Dead { .. } => Mood::Dead,
            },
            tell: self.attack.tell(),
            health: (self.health / self.full_health).max(0.0),
            position: character.position,
            rotation: character.rotation(),
            velocity: if self.is_asleep {
                Vec3::ZERO
            } else {
                character.velocity
            },
            gravity: character.gravity,
        }
    }
}

impl Heist {
    /// Puts an enemy at `post`, and returns its slot. None if the sphere is full.
    pub(super) fn add_foe(&mut self, kind: FoeKind, post: (Vec3, Vec3)) -> Option<u16> {
        let slot = self
            .foes
            .iter()
            .position(Option::is_none)
            .unwrap_or(self.foes.len());
        (slot < tuning::MAX_FOES).then_some(())?;
        self.foes.resize(self.foes.len().max(slot + 1), None);
        self.foes_made = self.foes_made.wrapping_add(1);
        let others = self.crew.len().saturating_sub(1) as f32;
        let scale = match kind {
            FoeKind::Warden => {
                tuning::pressure(self.threat.level, 1).health
                    * (1.0 + tuning::BOSS_HEALTH_PER_PLAYER * others)
            }
            _ => self.threat.pressure.health,
        };
        self.foes[slot] = Some(Box::new(Foe::new(
            kind,
            post,
            breed(kind).health * scale,
            self.foes_made,
        )));
        Some(slot as u16)
    }

    /// Makes an enemy the one that `job` is to kill.
    pub(super) fn mark(&mut self, slot: u16, job: Job) {
        let Some(foe) = &mut self.foes[usize::from(slot)] else {
            return;
        };
        foe.full_health *= if matches!(job, Job::Keyholder | Job::Bounty) {
            tuning::ELITE_HEALTH
        } else {
            1.0
        };
        (foe.job, foe.is_shielded, foe.health) = (Some(job), true, foe.full_health);
    }

    pub(super) fn unmark(&mut self, slot: u16) {
        self.foes[usize::from(slot)]
            .iter_mut()
            .for_each(|foe| (foe.job, foe.is_passing) = (None, true));
    }

    /// Lets the next enemy that is waiting for `job` be hurt, and returns its slot.
    pub(super) fn unshield(&mut self, job: Job) -> Option<u16> {
        (0..).zip(&mut self.foes).find_map(|(slot, foe)| {
            foe.as_mut()
                .filter(|foe| foe.is_shielded && foe.job == Some(job))?
                .is_shielded = false;
            Some(slot)
        })
    }

    pub(super) fn run_foes(&mut self, level: &Level) {
        self.read_crew(level);
        let planning = self
            .foes
            .iter()
            .flatten()
            .filter(|foe| foe.travel.has_route_to_keep())
            .count();
        let (turns, mut place) = (planning.div_ceil(PLANNERS).max(1) as u64, self.tick);
        for slot in 0..self.foes.len() {
            let is_thinking = (self.tick + slot as u64).is_multiple_of(THINK_EVERY);
            let Some(mut foe) = self.foes[slot].take_if(|foe| is_thinking || !foe.is_asleep) else {
                continue;
            };
            place += u64::from(foe.travel.has_route_to_keep());
            let may_plan = foe.travel.has_route_to_keep() && place.is_multiple_of(turns);
            let stays = match foe.mind {
                Mind::Dead { until } => self.lie(level, &mut foe, until),
                _ if foe.kind == FoeKind::Emitter => true,
                _ if foe.kind == FoeKind::Warden => self.run_boss(level, &mut foe),
                _ => self.live(level, &mut foe, is_thinking, may_plan),
            };
            foe.past.rotate_right(1);
            foe.past[0] = (foe.character.position, foe.character.up);
            self.foes[slot] = stays.then_some(foe);
        }
    }

    /// Returns whether it is still in the sphere.
    fn live(&mut self, level: &Level, foe: &mut Foe, is_thinking: bool, may_plan: bool) -> bool {
        if is_thinking {
            let is_alone = self
                .at_large()
                .all(|(_, one)| one.middle().distance(foe.middle()) > tuning::WAKE_DISTANCE);
            let is_settled =
                foe.is_asleep || foe.character.ground.is_some() || foe.kind == FoeKind::Drone;
            if is_alone && !foe.is_roused() && foe.is_passing {
                return false;
            }
            foe.is_asleep = is_alone && is_settled && !foe.is_roused();
            if foe.is_asleep {
                foe.travel = Travel::default();
                return true;
            }
            self.look(level, foe);
            self.decide(level, foe);
        }
        self.fight(level, foe);
        self.travel(level, foe, may_plan);
        true
    }
}
