//! The heist: a run through a chain of spheres, each with a clock, a key objective, loot and enemies.
//!
//! A run alternates between a *muster* on a bridge and a *raid* on the sphere beyond it. (The manual
//! calls one raid a heist, and what [`Heist`] holds a run.) The game moves the players, and
//! [`Heist`] moves everything else. Each job has a module:
//!
//! | module | job |
//! | --- | --- |
//! | `run` | the phases: musters, and the start and the end of each raid |
//! | `gates` | the clock, and the gates that close on the crew |
//! | `sphere` | what is fixed about a sphere, and its gates and chamber as functions of the tick |
//! | `crew` | the players: joining, health, and the Use button |
//! | `combat` | weapons, projectiles, explosions and damage |
//! | `enemy` | enemy spawning and AI |
//! | `threat` | the difficulty, and the timing of waves |
//! | `objectives` | the key objective, errands and dares |
//! | `loot`, `alarm` | what is stolen, and the alarms that stealing raises |

mod alarm;
mod combat;
mod config;
mod crew;
mod enemy;
mod event;
mod gates;
mod hash;
mod loot;
mod objectives;
mod random;
mod run;
mod sphere;
mod status;
#[cfg(test)]
mod tests;
mod threat;

use std::sync::Arc;

use anydown::motion::Event;
use rand_pcg::Pcg64;

pub use self::alarm::Alarm;
pub use self::combat::{
    ExplosionKind, Hands, HitResult, Loadout, Projectile, ProjectileKind, Purchase, Upgrade,
    Weapon, WeaponState,
};
pub use self::config::{GameMode, HeistConfig};
pub use self::crew::{HeistInput, Interaction, Inventory, strafe};
pub use self::enemy::{EnemyKind, EnemyState, EnemyView, Telegraph};
pub use self::event::{CombatEvent, HeistEvent, WeaponEvent};
pub use self::loot::{Loot, LootKind, LootState};
pub use self::objectives::{Cell, Core, Puzzle, Task, TaskKind};
pub use self::sphere::{
    AxisDirection, Chamber, ChamberGravity, Gate, GateMotion, Layout, MechanismState, Mechanisms,
    NavData, PendingNavData, Site,
};
pub use self::status::{Choice, Condition, Death, HeistStatus, Outcome, Phase, PlayerStatus};
pub use crate::geometry::{Segment, body_center, eye_position};

use self::combat::LiveProjectile;
use self::crew::Roster;
use self::enemy::{Boss, Enemies};
use self::loot::LootItem;
use self::objectives::OfferTimers;
use self::random::Stream;
use self::threat::Threat;
use crate::tuning::DT;
use crate::{Arena, PlayerId};

/// The state of a run, from its first bridge to its end.
#[derive(Clone, Debug)]
pub struct Heist {
    config: HeistConfig,
    status: HeistStatus,
    /// The layout of the current sphere, which is the one at the status's depth.
    layout: Arc<Layout>,
    nav_data: PendingNavData,
    /// The next sphere's navigation data, held so that it is ready when the crew gets there.
    next_nav_data: Option<PendingNavData>,
    /// The tick that is being run, or is next.
    tick: u64,
    rng: Pcg64,
    crew: Roster,
    /// The tick of this muster at which a player first chose to go on.
    first_ready_tick: Option<u64>,
    enemies: Enemies,
    boss: Option<Boss>,
    loot: Vec<LootItem>,
    projectiles: Vec<LiveProjectile>,
    threat: Threat,
    offer_timers: OfferTimers,
    combat_events: Vec<CombatEvent>,
    events: Vec<HeistEvent>,
}

impl Heist {
    /// Returns a heist with nobody on its first bridge yet, or `None` if `arena` is not a heist's.
    pub(crate) fn new(arena: &Arena, tick: u64) -> Option<Self> {
        let config = arena.heist_config()?;
        Some(Self {
            config,
            status: HeistStatus::muster(0, GateMotion::default()),
            layout: arena.layout()?.clone(),
            nav_data: arena.build_navigation(0, true)?,
            next_nav_data: None,
            tick,
            rng: random::seeded(config.seed, 0, Stream::Raid),
            crew: Roster::default(),
            first_ready_tick: None,
            enemies: Enemies::default(),
            boss: None,
            loot: Vec::new(),
            projectiles: Vec::new(),
            threat: Threat::default(),
            offer_timers: OfferTimers::default(),
            combat_events: Vec::new(),
            events: Vec::new(),
        })
    }

    /// Runs the rest of a tick in which the players have already moved, causing `movement_events`.
    ///
    /// `arena` is the current sphere. Returns the players who must respawn on the next bridge.
    pub(crate) fn step(
        &mut self,
        arena: &Arena,
        movement_events: &[(PlayerId, Event)],
    ) -> Vec<PlayerId> {
        let level = arena.level();
        self.combat_events.clear();
        self.locate_crew();
        self.update_weapons(level);
        if self.status.phase == Phase::Raid {
            self.react_to_movement(movement_events);
            self.update_interactions();
            self.update_loot(level);
            self.spread_alarms();
            self.update_threat();
            self.spawn_waves(level);
            self.update_enemies(level);
            self.update_projectiles(level);
            self.update_offers();
            self.update_key_objective();
            self.update_gates(movement_events);
        }
        self.update_health();
        let to_respawn = self.update_phase(arena);

        self.status.crew.clear();
        for (player, member) in self.crew.iter_mut() {
            self.status.crew.push((player, member.status));
            member.input = HeistInput::default();
        }
        self.tick += 1;
        to_respawn
    }

    fn react_to_movement(&mut self, movement_events: &[(PlayerId, Event)]) {
        for &(player, event) in movement_events {
            match event {
                Event::PowerUsed { .. } => self.reveal_shift(player),
                Event::Rolled { .. } => self.advance_tasks(|task| task.kind == TaskKind::Roll),
                _ => {}
            }
        }
    }

    /// Returns the scene time in seconds at the end of the tick that is being run.
    fn time(&self) -> f64 {
        (self.tick + 1) as f64 * DT
    }

    /// Returns the state that every client is sent.
    pub fn status(&self) -> &HeistStatus {
        &self.status
    }

    /// Returns the layout of the current sphere.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// Returns the state that only this player's client is sent.
    pub fn inventory(&self, player: PlayerId) -> Option<&Inventory> {
        self.crew.get(player).map(|member| &member.inventory)
    }

    /// Returns a view of the enemy in each slot, with `None` for an empty slot.
    pub fn enemies(&self) -> impl Iterator<Item = Option<EnemyView>> {
        self.enemies.views()
    }

    /// Returns every piece of loot in the current sphere, including those that are gone.
    pub fn loot(&self) -> impl Iterator<Item = Loot> {
        self.loot.iter().map(|item| item.loot)
    }

    /// Returns the combat events of the last tick.
    pub fn combat_events(&self) -> &[CombatEvent] {
        &self.combat_events
    }

    pub(crate) fn take_events(&mut self) -> Vec<HeistEvent> {
        std::mem::take(&mut self.events)
    }
}
