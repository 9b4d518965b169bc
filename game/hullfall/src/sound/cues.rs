//! Chooses the sounds for each frame's events and changes of state.

use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::GameEvent;
use hullfall_sim::heist::{
    CombatEvent, EnemyKind, EnemyState, GameMode, HeistEvent, HitResult, ProjectileKind, Telegraph,
    Weapon, WeaponEvent,
};

use super::movement::{MovementSounds, speed_over_ground};
use super::{Audio, Sound, Spatialization, lock};
use crate::camera::View;
use crate::menu::{Feedback, Menu};
use crate::session::saves::Saves;
use crate::session::{Raid, Session, TrackedEnemy};

/// The distance at which an ordinary sound is half as loud, in metres.
const NORMAL_RANGE: f32 = 18.0;
/// The distance at which a launch, an explosion or a siren is half as loud, in metres.
const LOUD_RANGE: f32 = 45.0;
/// The distance at which an enemy's warning is half as loud, in metres.
const WARNING_RANGE: f32 = LOUD_RANGE * 0.7;
/// The distance at which a moving gate is half as loud, in metres.
const GATE_RANGE: f32 = 160.0;

/// The speed at which the wind starts, in metres a second.
const WIND_MIN_SPEED: f32 = 10.0;
/// The further speed at which the wind is loudest, in metres a second.
const WIND_SPEED_RANGE: f32 = 50.0;

/// The time between a siren's wails, in seconds.
const SIREN_PERIOD: f64 = 1.0;
/// The time between a moving gate's rumbles, in seconds.
const GATE_PERIOD: f64 = 0.6;
/// The time left on the clock below which it ticks every second, in seconds.
const COUNTDOWN_TIME: f32 = 30.0;
/// The time between ticks while the player holds Use on something, in seconds.
const PROGRESS_PERIOD: f64 = 0.25;
/// The time between beats of the background pulse with no threat, in seconds.
const PULSE_PERIOD: f64 = 4.0;
/// The fraction by which each level of threat raises the pulse's tempo.
const PULSE_TEMPO_PER_THREAT: f64 = 0.6;

/// Where a sound comes from.
struct Emitter {
    position: glam::Vec3,
    /// The distance at which the sound is half as loud, in metres.
    range: f32,
}

struct Cue {
    sound: Sound,
    /// The sound's source. The player's own sounds and the interface's have none.
    emitter: Option<Emitter>,
}

impl Cue {
    fn centered(sound: Sound) -> Self {
        Self {
            sound,
            emitter: None,
        }
    }

    fn at(sound: Sound, position: glam::Vec3, range: f32) -> Self {
        Self {
            sound,
            emitter: Some(Emitter { position, range }),
        }
    }
}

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
            .then(|| Cue::at(Sound::Land, enemy.position, NORMAL_RANGE));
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
    Some(Cue::at(sound, enemy.position, WARNING_RANGE))
}

/// Adds the sounds that repeat during a raid: sirens, gates, ticking, and a pulse that quickens with the threat.
fn add_repeating_cues(raid: Raid<'_>, session: &Session, cues: &mut Vec<Cue>) {
    let status = &raid.heist.status;
    let now = session.time();
    let last_frame = now - f64::from(session.dt());
    let is_due = |period: f64| (now / period).floor() != (last_frame / period).floor();
    if is_due(SIREN_PERIOD) {
        for alarm in &status.alarms {
            cues.push(Cue::at(Sound::Siren, alarm.site.position, LOUD_RANGE));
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
    let tempo = 1.0 + f64::from(status.threat_tenths / 10) * PULSE_TEMPO_PER_THREAT;
    if session.mode() == Some(GameMode::Heist) && is_due(PULSE_PERIOD / tempo) {
        cues.push(Cue::centered(Sound::Pulse));
    }
}

pub(super) fn play(
    session: Res<Session>,
    view: Res<View>,
    menu: Res<Menu>,
    saves: Res<Saves>,
    mut audio: ResMut<Audio>,
    mut movement: Local<MovementSounds>,
) {
    let events = &session.events;
    let mut sounds = movement.update(&session);
    sounds.extend(menu.feedback.map(menu_sound));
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
            .filter_map(|event| game_sound(event, &session)),
    );
    let mut cues: Vec<Cue> = sounds.into_iter().map(Cue::centered).collect();
    cues.extend(
        events
            .combat
            .iter()
            .filter_map(|event| combat_cue(event, &session)),
    );
    for (sound, position) in movement.update_teammates(&session) {
        cues.push(Cue::at(sound, position, NORMAL_RANGE));
    }
    cues.extend(session.enemies.tracked().iter().filter_map(enemy_cue));
    if let Some(raid) = session.raid() {
        add_repeating_cues(raid, &session, &mut cues);
    }
    for cue in cues {
        let spatialization = match cue.emitter {
            Some(emitter) => {
                Spatialization::at(view.to_local(emitter.position.to_bevy()), emitter.range)
            }
            None => Spatialization::CENTERED,
        };
        audio.play(cue.sound, spatialization);
    }

    let speed = speed_over_ground(&session.local_character());
    let wind = ((speed - WIND_MIN_SPEED) / WIND_SPEED_RANGE).clamp(0.0, 1.0);
    let mut mixer = lock(&audio.mixer);
    mixer.volume = saves.settings().volume;
    mixer.wind_strength = if menu.is_open() { 0.0 } else { wind };
}
