//! Reads from the game what the music needs to know.

use anydown::glam::Vec3;
use hullfall_sim::heist::{Choice, EnemyKind, EnemyState, Outcome, Phase, TaskKind};

use crate::session::{Raid, Session};

/// The distance within which an alerted enemy counts, in metres.
const ENEMY_RANGE: f32 = 60.0;
/// The distance within which an alarm keeps the music alarmed, in metres. A new one does from anywhere.
const ALARM_RANGE: f32 = 100.0;
/// The time for which an alarm is new, in seconds.
const NEW_ALARM_TIME: f32 = 20.0;
/// The time left on the clock from which the music is the escape, in seconds.
const LAST_CALL_TIME: f32 = 45.0;

/// What there is to fear in a raid.
#[derive(Clone, Copy, Default)]
pub(super) struct Danger {
    pub(super) threat: f32,
    /// The number of enemies nearby that are searching.
    pub(super) searchers: usize,
    /// The number of enemies nearby that are hunting a player.
    pub(super) hunters: usize,
    pub(super) is_alarm_heard: bool,
    /// The boss's phase, while it is being fought.
    pub(super) boss_phase: Option<u8>,
    pub(super) is_unlocked: bool,
    pub(super) is_time_short: bool,
}

/// The state of the game, as far as the music is concerned.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub(super) stage: Stage,
    pub(super) depth: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// The title, the lobby or the sandbox.
    Idle,
    Raid(Danger),
    /// The player is out of a sphere.
    Out,
    Lost,
}

impl Danger {
    fn of(raid: Raid<'_>, session: &Session, ears: Vec3) -> Self {
        let status = &raid.heist.status;
        let mut danger = Self {
            threat: f32::from(status.threat_tenths) / 10.0,
            is_unlocked: status.is_unlocked(),
            is_time_short: session.seconds_until(status.deadline) < LAST_CALL_TIME,
            ..Self::default()
        };
        for enemy in session.enemies.living() {
            if enemy.position.distance(ears) > ENEMY_RANGE
                || matches!(enemy.kind, EnemyKind::Emitter | EnemyKind::Warden)
            {
                continue;
            }
            match enemy.state {
                EnemyState::Search => danger.searchers += 1,
                EnemyState::Hunt(_) => danger.hunters += 1,
                EnemyState::Patrol | EnemyState::Dead => {}
            }
        }
        danger.is_alarm_heard = status.alarms.iter().any(|alarm| {
            let age = -session.seconds_until(alarm.start_tick);
            age < NEW_ALARM_TIME || alarm.site.position.distance(ears) < ALARM_RANGE
        });
        let is_boss_awake = status.tasks.iter().any(|task| task.kind == TaskKind::Boss);
        if is_boss_awake && raid.layout.chamber.contains(ears) {
            danger.boss_phase = Some(status.boss_phase);
        }
        danger
    }
}

impl Situation {
    pub(super) fn of(session: &Session, ears: Vec3) -> Self {
        let Some(heist) = session.heist() else {
            return Self {
                stage: Stage::Idle,
                depth: 0,
            };
        };
        let depth = heist.status.depth;
        let is_going_home = session
            .local_status()
            .is_some_and(|status| status.choice == Choice::Home);
        let stage = match heist.status.phase {
            Phase::Over(Outcome::Lost) => Stage::Lost,
            Phase::Muster if depth == 0 => Stage::Idle,
            Phase::Over(_) | Phase::Muster => Stage::Out,
            Phase::Raid if session.has_exited() || is_going_home => Stage::Out,
            // A player who is still on the bridge is in the last sphere's zone, where there is no danger.
            Phase::Raid => Stage::Raid(
                session
                    .raid()
                    .map(|raid| Danger::of(raid, session, ears))
                    .unwrap_or_default(),
            ),
        };
        Self { stage, depth }
    }
}
