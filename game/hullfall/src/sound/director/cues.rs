//! Chooses the sounds for each frame's events and changes of state.

use hullfall_sim::GameEvent;
use hullfall_sim::heist::{
    CombatEvent, EnemyKind, EnemyState, HeistEvent, HitResult, ProjectileKind, Telegraph, Weapon,
    WeaponEvent,
};

use super::is_downed;
use super::movement::MovementSounds;
use crate::menu::Feedback;
use crate::session::{Raid, Session, TrackedEnemy};
use crate::sound::effects::Sound;
use crate::sound::engine::Cue;

/// The distance at which an ordinary sound is half as loud, in metres.
const NORMAL_RANGE: f32 = 18.0;
/// The distance at which a launch, an explosion or a siren is half as loud, in metres.
const LOUD_RANGE: f32 = 45.0;
/// The distance at which an enemy's warning is half as loud, in metres.
const WARNING_RANGE: f32 = LOUD_RANGE * 0.7;
/// The distance at which a moving gate is half as loud, in metres. A sound that carries so far shakes the
/// hull itself, and no wall stops it.
pub(super) const GATE_RANGE: f32 = 160.0;
/// The height of a siren's horn above its floor, in metres.
const SIREN_HEIGHT: f32 = 1.0;

/// The time between a siren's wails, in seconds.
const SIREN_PERIOD: f64 = 1.0;
/// The time between a moving gate's rumbles, in seconds.
const GATE_PERIOD: f64 = 0.6;
/// The time left on the clock below which it ticks every second, in seconds.
const COUNTDOWN_TIME: f32 = 30.0;
/// The time between ticks while the player holds Use on something, in seconds.
const PROGRESS_PERIOD: f64 = 0.25;
/// The time between the heartbeats of a player who is down, in seconds.
const HEARTBEAT_PERIOD: f64 = 0.9;

fn shot_sound(weapon: Weapon) -> Sound {
    match weapon {
        Weapon::Carbine => Sound::Carbine,
        Weapon::Lobber => Sound::Lobber,
        Weapon::Scattergun => Sound::Scattergun,
        Weapon::Lance => Sound::Lance,
    }
}

fn weapon_sound(event: WeaponEvent) -> Sound {
    match event {
        WeaponEvent::Fired(weapon) => shot_sound(weapon),
        WeaponEvent::Melee | WeaponEvent::Threw => Sound::Swing,
        WeaponEvent::ReloadStarted | WeaponEvent::Swapped => Sound::Reload,
    }
}

fn menu_sound(feedback: Feedback) -> Sound {
    match feedback {
        Feedback::Changed => Sound::Tick,
        Feedback::Activated => Sound::Hit,
    }
}

fn heist_sound(event: HeistEvent, session: &Session) -> Option<Sound> {
    Some(match event {
        HeistEvent::LootTaken { player, .. } if player == session.local_id() => Sound::Coin,
        HeistEvent::TaskOffered { .. } => Sound::Tick,
        HeistEvent::TaskDone { .. } | HeistEvent::AlarmSilenced | HeistEvent::Revived(_) => {
            Sound::Good
        }
        HeistEvent::ExitUnlocked | HeistEvent::LootBanked { .. } => Sound::Fanfare,
        HeistEvent::ExitClosing
        | HeistEvent::ThreatLevel(_)
        | HeistEvent::BossPhase(_)
        | HeistEvent::Downed(_)
        | HeistEvent::Died(..) => Sound::Bad,
        _ => return None,
    })
}

fn game_sound(event: &GameEvent, session: &Session) -> Option<Sound> {
    match *event {
        GameEvent::Collected { .. } => Some(Sound::Coin),
        GameEvent::Checkpoint { .. } => Some(Sound::Good),
        GameEvent::Pinged { .. } => Some(Sound::Tick),
        GameEvent::Shot { .. } => Some(Sound::Lobber),
        GameEvent::Heist(event) => heist_sound(event, session),
        GameEvent::Respawned { .. } => None,
    }
}

fn combat_cue(event: &CombatEvent, session: &Session) -> Option<Cue> {
    let at_player = |sound, player| {
        Some(Cue::at(
            sound,
            session.character_of(player)?.position,
            NORMAL_RANGE,
        ))
    };
    match *event {
        CombatEvent::Fired { player, weapon, .. } => at_player(shot_sound(weapon), player),
        CombatEvent::Melee { player } => at_player(Sound::Swing, player),
        CombatEvent::Launched { projectile, .. } => {
            let sound = if projectile.kind == ProjectileKind::Bolt {
                Sound::Bolt
            } else {
                Sound::Lobber
            };
            Some(Cue::at(sound, projectile.position, LOUD_RANGE))
        }
        CombatEvent::Explosion { position, .. } => {
            Some(Cue::at(Sound::Blast, position, LOUD_RANGE))
        }
        CombatEvent::EnemyHit { result, .. } => Some(Cue::centered(match result {
            HitResult::Shielded => Sound::Shielded,
            HitResult::Hit => Sound::Hit,
            HitResult::Kill => Sound::Kill,
        })),
        CombatEvent::PlayerHurt { .. } => Some(Cue::centered(Sound::Hurt)),
    }
}

fn telegraph_sound(kind: EnemyKind, telegraph: Telegraph) -> Sound {
    match (kind, telegraph) {
        (EnemyKind::Crawler, _) => Sound::Screech,
        (EnemyKind::Heavy, _) | (_, Telegraph::Heave | Telegraph::Well | Telegraph::Slam) => {
            Sound::Roar
        }
        _ => Sound::Charge,
    }
}

/// Returns the sound of an enemy that has just died, begun an attack, spotted a player, or shifted.
fn enemy_cue(tracked: &TrackedEnemy) -> Option<Cue> {
    let enemy = &tracked.current;
    let previous = tracked.previous.as_ref()?;
    if enemy.state == EnemyState::Dead {
        return tracked
            .has_just_died()
            .then(|| Cue::at(Sound::Wreck, enemy.center(), NORMAL_RANGE));
    }
    let is_hunting = |state| matches!(state, EnemyState::Hunt(_));
    let sound = if let (Some(telegraph), None) = (enemy.telegraph, previous.telegraph) {
        telegraph_sound(enemy.kind, telegraph)
    } else if is_hunting(enemy.state) && !is_hunting(previous.state) {
        Sound::Spotted
    } else if tracked.has_just_shifted() {
        Sound::Shift
    } else {
        return None;
    };
    Some(Cue::at(sound, enemy.center(), WARNING_RANGE))
}

/// Adds the sounds that repeat during a raid: sirens, gates, ticking, and a downed player's heart.
fn add_repeating_cues(raid: Raid<'_>, session: &Session, cues: &mut Vec<Cue>) {
    let status = &raid.heist.status;
    let now = session.time();
    let last_frame = now - f64::from(session.dt());
    let is_due = |period: f64| (now / period).floor() != (last_frame / period).floor();
    if is_due(SIREN_PERIOD) {
        for alarm in &status.alarms {
            cues.push(Cue::at(
                Sound::Siren,
                alarm.site.above(SIREN_HEIGHT),
                LOUD_RANGE,
            ));
        }
    }
    let gates = [
        (&raid.layout.entry, status.mechanisms.entry),
        (&raid.layout.exit, status.mechanisms.exit),
    ];
    for (gate, motion) in gates {
        let is_moving = motion.openness(session.tick()) != motion.openness(session.tick() + 1.0);
        if is_moving && is_due(GATE_PERIOD) {
            cues.push(Cue::at(Sound::Gate, gate.closed_pose.position, GATE_RANGE));
        }
    }
    let is_counting_down = session.seconds_until(status.deadline) < COUNTDOWN_TIME;
    let is_working = raid.heist.inventory.use_progress > 0.0;
    if (is_counting_down && is_due(1.0)) || (is_working && is_due(PROGRESS_PERIOD)) {
        cues.push(Cue::centered(Sound::Tick));
    }
    if is_downed(session) && is_due(HEARTBEAT_PERIOD) {
        cues.push(Cue::centered(Sound::Heartbeat));
    }
}

/// Returns the sounds that start in this frame, each as if its source were in plain sight.
pub(super) fn of_frame(
    session: &Session,
    menu_feedback: Option<Feedback>,
    movement: &mut MovementSounds,
) -> Vec<Cue> {
    let events = &session.events;
    let mut sounds = movement.update(session);
    sounds.extend(menu_feedback.map(menu_sound));
    sounds.extend(
        events
            .weapon
            .iter()
            .map(|weapon_use| weapon_sound(weapon_use.event)),
    );
    sounds.extend(
        events
            .game
            .iter()
            .filter_map(|event| game_sound(event, session)),
    );
    let mut cues: Vec<Cue> = sounds.into_iter().map(Cue::centered).collect();
    cues.extend(
        events
            .combat
            .iter()
            .filter_map(|event| combat_cue(event, session)),
    );
    for (sound, position) in movement.update_teammates(session) {
        cues.push(Cue::at(sound, position, NORMAL_RANGE));
    }
    cues.extend(session.enemies.tracked().iter().filter_map(enemy_cue));
    if let Some(raid) = session.raid() {
        add_repeating_cues(raid, session, &mut cues);
    }
    cues
}
