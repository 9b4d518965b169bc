//! The client's copy of a heist.
//!
//! A distant enemy is updated too seldom for interpolation, so enemies use dead reckoning:
//!
//! 1. The enemy's last known position is extrapolated along its velocity to the interpolation tick.
//! 2. When an update moves that estimate, the jump is hidden by [smoothing](super::smoothing).
//!
//! A projectile is sent only at its launch. The client then simulates it at the player's predicted
//! time.

use std::collections::BTreeMap;
use std::sync::Arc;

use anydown::glam::Vec3;
use hullfall_sim::heist::{
    CombatEvent, EnemyView, ExplosionKind, HeistStatus, Loot, Phase, Projectile, ProjectileKind,
    Segment, WeaponEvent, body_center, eye_position,
};
use hullfall_sim::tuning::{self, DT};

use super::HeistView;
use super::prediction::{Prediction, WeaponAction};
use super::smoothing::VisualOffset;

/// The most ticks by which an enemy is extrapolated back from its last update.
const MAX_BACKWARD_TICKS: f64 = 6.0;
/// The most ticks by which an enemy is extrapolated forward from its last update.
const MAX_FORWARD_TICKS: f64 = 24.0;
/// An enemy's jump of this many metres or more is shown at once.
const MAX_SMOOTHED_DISTANCE: f32 = 12.0;
/// The fraction of the way to its last known rotation that an enemy turns in each tick.
const ROTATION_SMOOTHING: f32 = 0.25;
/// A grenade within this many metres of an explosion is taken to be the one that exploded.
const GRENADE_MATCH_RANGE: f32 = 20.0;
/// Launches by others are ignored while this many projectiles are in flight.
const MAX_PROJECTILES: usize = 512;
/// The most ticks for which a new projectile is simulated to catch up with the prediction.
const MAX_CATCH_UP_TICKS: usize = 60;
/// A bolt that passes within this many metres of the player's centre is no longer drawn.
const BOLT_HIT_RADIUS: f32 = 0.5;

struct TrackedEnemy {
    latest: EnemyView,
    latest_tick: u64,
    /// The enemy as it was last drawn.
    drawn: Option<EnemyView>,
    /// This is `None` until the latest update has been drawn.
    visual_offset: Option<VisualOffset>,
}

impl TrackedEnemy {
    /// Returns the enemy as it is to be drawn at `interpolation_tick`.
    fn extrapolate(&mut self, interpolation_tick: f64) -> EnemyView {
        let ticks = (interpolation_tick - self.latest_tick as f64)
            .clamp(-MAX_BACKWARD_TICKS, MAX_FORWARD_TICKS);
        let estimate = self.latest.position + self.latest.velocity * (ticks * DT) as f32;
        let mut offset = self
            .visual_offset
            .unwrap_or_else(|| self.offset_to_hide_jump(estimate));
        offset.decay();
        self.visual_offset = Some(offset);

        let mut view = self.latest;
        view.position = estimate + offset.0;
        if let Some(drawn) = self.drawn {
            view.rotation = drawn.rotation.lerp(view.rotation, ROTATION_SMOOTHING);
        }
        self.drawn = Some(view);
        view
    }

    /// Returns the offset from a new `estimate` to where the enemy would have been drawn without
    /// it.
    fn offset_to_hide_jump(&self, estimate: Vec3) -> VisualOffset {
        if let Some(drawn) = self.drawn {
            let jump = drawn.position + drawn.velocity * DT as f32 - estimate;
            if jump.length() < MAX_SMOOTHED_DISTANCE {
                return VisualOffset(jump);
            }
        }
        VisualOffset::default()
    }
}

#[derive(Default)]
pub(super) struct HeistReplica {
    pub(super) status: Option<Arc<HeistStatus>>,
    enemies: BTreeMap<u16, TrackedEnemy>,
    loot: Arc<BTreeMap<u16, Loot>>,
    projectiles: Vec<Projectile>,
}

impl HeistReplica {
    /// Sets or empties an enemy's slot, from the snapshot of `tick`.
    pub(super) fn update_enemy(&mut self, slot: u16, tick: u64, enemy: Option<EnemyView>) {
        let previous = self.enemies.remove(&slot);
        let Some(enemy) = enemy else {
            return;
        };
        let same_enemy = previous.filter(|previous| previous.latest.generation == enemy.generation);
        let tracked = TrackedEnemy {
            latest: enemy,
            latest_tick: tick,
            drawn: same_enemy.and_then(|previous| previous.drawn),
            visual_offset: None,
        };
        self.enemies.insert(slot, tracked);
    }

    /// Sets or removes a piece of loot.
    pub(super) fn update_loot(&mut self, index: u16, loot: Option<Loot>) {
        let all_loot = Arc::make_mut(&mut self.loot);
        match loot {
            Some(loot) => all_loot.insert(index, loot),
            None => all_loot.remove(&index),
        };
    }

    /// Adds or removes a projectile, if that is what an event in the snapshot of `tick` calls for.
    pub(super) fn apply_event(&mut self, event: &CombatEvent, tick: u64, prediction: &Prediction) {
        match *event {
            CombatEvent::Launched { projectile, .. } => self.launch(projectile, tick, prediction),
            CombatEvent::Explosion {
                kind: ExplosionKind::Grenade,
                position,
            } => self.remove_grenade_near(position),
            _ => {}
        }
    }

    /// Adds a projectile as it was at `launch_tick`, and brings it up to the predicted tick.
    fn launch(&mut self, mut projectile: Projectile, launch_tick: u64, prediction: &Prediction) {
        if self.projectiles.len() >= MAX_PROJECTILES {
            return;
        }
        for tick in (launch_tick..prediction.tick).take(MAX_CATCH_UP_TICKS) {
            let is_in_flight = projectile.step(prediction.arena.level(), tick as f64 * DT);
            if !is_in_flight {
                return;
            }
        }
        self.projectiles.push(projectile);
    }

    fn remove_grenade_near(&mut self, position: Vec3) {
        let index = self.projectiles.iter().position(|projectile| {
            projectile.kind == ProjectileKind::Grenade
                && projectile.position.distance(position) < GRENADE_MATCH_RANGE
        });
        if let Some(index) = index {
            self.projectiles.remove(index);
        }
    }

    /// Returns the view after the tick that `prediction` has just run, in which the player did
    /// `weapon_action`.
    pub(super) fn advance(
        &mut self,
        prediction: &Prediction,
        weapon_action: Option<WeaponAction>,
        interpolation_tick: f64,
    ) -> Option<HeistView> {
        let mut view = HeistView {
            status: self.status.clone()?,
            inventory: prediction.inventory?,
            enemies: Vec::new(),
            loot: Arc::default(),
            projectiles: Vec::new(),
        };
        let is_in_raid =
            view.status.phase == Phase::Raid && prediction.arena.zone() == view.status.depth;
        if !is_in_raid {
            self.projectiles.clear();
            return Some(view);
        }

        if let Some(action) = weapon_action {
            self.predict_own_grenade(action, prediction);
        }
        self.step_projectiles(prediction);
        for (&slot, enemy) in &mut self.enemies {
            view.enemies
                .push((slot, enemy.extrapolate(interpolation_tick)));
        }
        view.loot = self.loot.clone();
        view.projectiles = self.projectiles.clone();
        Some(view)
    }

    fn predict_own_grenade(&mut self, action: WeaponAction, prediction: &Prediction) {
        if let WeaponEvent::Fired(weapon) = action.event
            && tuning::weapon_stats(weapon).pellets == 0
        {
            let player = &prediction.actor().character;
            let grenade = Projectile::grenade(eye_position(player), action.aim, player.velocity);
            self.projectiles.push(grenade);
        }
    }

    /// Moves every projectile, and drops those that have ended or have hit the player.
    fn step_projectiles(&mut self, prediction: &Prediction) {
        let center = body_center(&prediction.actor().character);
        let player = Segment::new(center, center);
        self.projectiles.retain_mut(|projectile| {
            let start = projectile.position;
            let is_in_flight = projectile.step(prediction.arena.level(), prediction.time());
            let hit_radius = match projectile.kind {
                ProjectileKind::Grenade => return is_in_flight,
                ProjectileKind::Shell => tuning::FLAK_FUSE_RADIUS,
                _ => BOLT_HIT_RADIUS,
            };
            let path = Segment::new(start, projectile.position);
            is_in_flight && path.hit_capsule(player, hit_radius).is_none()
        });
    }
}
