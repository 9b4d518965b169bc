//! Running the key objective: its stages, one after another, and the exit that the last one opens.

use super::{Core, OfferTimers, Task, TaskKind};
use crate::heist::enemy::Boss;
use crate::heist::{EnemyKind, GameMode, Heist, HeistEvent, LootKind, Site};
use crate::tuning::{self, ticks};

/// Metres from its wall at which an emitter floats.
const EMITTER_HEIGHT: f32 = 1.2;
/// Metres within which a player reaches the tutorial's beacon on the ground.
const GROUND_BEACON_RADIUS: f32 = 4.0;
/// Metres within which a player reaches the tutorial's beacon in the air.
const AIR_BEACON_RADIUS: f32 = 9.0;

impl Heist {
    /// Sets up the objectives as a raid starts, and begins the first stage.
    pub(crate) fn start_objectives(&mut self) {
        let layout = self.layout.clone();
        self.status.stages_done = 0;
        self.status.stage_count = layout.key_stages.len() as u8;
        self.status.core = layout
            .puzzle
            .as_ref()
            .map(|puzzle| Core::at_rest(puzzle.cradle));
        self.offer_timers = OfferTimers::new(self.tick);
        for task in layout.key_stages.iter().flatten() {
            self.spawn_task_target(task);
        }
        self.start_stage();
    }

    /// Spawns the enemy that `task` asks to be killed, if it has one. It is shielded until its stage.
    fn spawn_task_target(&mut self, task: &Task) {
        let Some(site) = task.site else { return };
        let (kind, height) = match task.kind {
            TaskKind::Keyholder => (EnemyKind::Trooper, 0.0),
            TaskKind::Emitter => (EnemyKind::Emitter, EMITTER_HEIGHT),
            TaskKind::Boss => (EnemyKind::Warden, 0.0),
            _ => return,
        };
        self.spawn_marked_enemy(kind, Site::new(site.above(height), site.up), task.kind);
    }

    /// Lists the tasks of the next stage, or opens the exit if there are no more stages.
    fn start_stage(&mut self) {
        let Some(stage) = self
            .layout
            .key_stages
            .get(usize::from(self.status.stages_done))
        else {
            self.status
                .mechanisms
                .exit
                .open(self.tick, tuning::GATE_TIME);
            self.events.push(HeistEvent::ExitUnlocked);
            return;
        };
        for (index, &task) in stage.iter().enumerate() {
            let enemy_slot = self.enemies.unshield_next(task.kind);
            self.status.tasks.insert(index, Task { enemy_slot, ..task });
            match task.kind {
                TaskKind::Boss => self.boss = Some(Boss::new(&mut self.rng)),
                TaskKind::SpinUp => self.threat.queue_wave(),
                _ => {}
            }
        }
    }

    /// Advances the tasks that depend on where the crew is, and moves on when a stage is done.
    pub(crate) fn update_key_objective(&mut self) {
        let chamber = self.layout.chamber;
        let is_chamber_occupied = self
            .crew
            .active_centers()
            .any(|center| chamber.contains(center));
        self.update_puzzle(is_chamber_occupied);
        if is_chamber_occupied && self.tick.is_multiple_of(ticks(1.0)) {
            self.advance_tasks(|task| task.kind == TaskKind::SpinUp);
        }
        if self.config.mode == GameMode::Tutorial {
            self.update_tutorial();
        }
        let is_stage_done = !self.status.tasks.iter().any(Task::is_key);
        if is_stage_done && !self.status.is_unlocked() && !self.is_time_up() {
            self.status.stages_done += 1;
            self.start_stage();
        }
    }

    fn update_tutorial(&mut self) {
        let centers = Vec::from_iter(self.crew.active_centers());
        let is_anyone_within = |task: &Task, radius: f32| {
            let Some(site) = task.site else { return false };
            centers
                .iter()
                .any(|center| center.distance(site.position) < radius)
        };
        let has_alarm = !self.status.alarms.is_empty();
        let has_strongbox = self
            .loot()
            .any(|loot| loot.is_available(LootKind::Strongbox));
        self.advance_tasks(|task| match task.kind {
            TaskKind::Walk => is_anyone_within(task, GROUND_BEACON_RADIUS),
            TaskKind::Fall => is_anyone_within(task, AIR_BEACON_RADIUS),
            // A player who has run ahead must not be left with a step that cannot be done.
            TaskKind::Crack => !has_strongbox,
            TaskKind::Silence => !has_alarm,
            _ => false,
        });
    }
}
