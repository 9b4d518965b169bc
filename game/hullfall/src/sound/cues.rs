//! Which sound goes with what.

use anydown::glam;
use anydown::motion::Event;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::News;
use hullfall_sim::heist::{
    Deed, Flash, FoeKind, Mark, MissileKind, Mood, Notice, Purpose, Sighting, Tell, Weapon,
};

use super::{Heard, Sound, Speakers, lock};
use crate::menu::Menu;
use crate::raid::is_shift;
use crate::saves::Saves;
use crate::session::Session;
use crate::view::View;

/// Metres at which a sound is half as loud: most, a loud one, and the gate.
const REACH: (f32, f32, f32) = (18.0, 45.0, 160.0);
/// Metres from one footfall to the next.
const STRIDE: f32 = 1.9;

/// A sound, and where it is with its reach, unless it is the player's own.
type Cue = (Sound, Option<(glam::Vec3, f32)>);

fn of_weapon(weapon: Weapon) -> Sound {
    match weapon {
        Weapon::Carbine => Sound::Carbine,
        Weapon::Lobber => Sound::Lobber,
        Weapon::Scattergun => Sound::Scattergun,
        Weapon::Lance => Sound::Lance,
    }
}

fn of_deed(deed: Deed) -> Sound {
    match deed {
        Deed::Fired(weapon) => of_weapon(weapon),
        Deed::Struck | Deed::Threw => Sound::Swing,
        Deed::Reloaded | Deed::Swapped => Sound::Reload,
    }
}

fn of_event(event: &Event) -> Option<Sound> {
    Some(match *event {
        Event::Jumped => Sound::Step,
        Event::Landed { speed, .. } if speed > 4.0 => Sound::Land,
        Event::HardLanding { .. } | Event::Struck { .. } => Sound::Hurt,
        Event::Rolled { .. } => Sound::Swing,
        Event::PowerUsed { .. } => Sound::Shift,
        Event::PowerRefused { .. } | Event::DodgeLocked => Sound::Refused,
        _ => return None,
    })
}

fn of_flash(flash: &Flash, session: &Session) -> Option<Cue> {
    let at = |player| Some((session.figure(player)?.character().position, REACH.0));
    Some(match *flash {
        Flash::Fired { player, weapon, .. } => (of_weapon(weapon), Some(at(player)?)),
        Flash::Struck { player } => (Sound::Swing, Some(at(player)?)),
        Flash::Launched { missile, .. } => (
            if missile.kind == MissileKind::Bolt {
                Sound::Bolt
            } else {
                Sound::Lobber
            },
            Some((missile.position, REACH.1)),
        ),
        Flash::Burst { at, .. } => (Sound::Blast, Some((at, REACH.1))),
        Flash::Marked {
            mark: Mark::Shielded,
            ..
        } => (Sound::Shielded, None),
        Flash::Marked {
            mark: Mark::Hit, ..
        } => (Sound::Hit, None),
        Flash::Marked {
            mark: Mark::Kill, ..
        } => (Sound::Kill, None),
        Flash::Hurt { .. } => (Sound::Hurt, None),
    })
}

fn of_news(news: &News, session: &Session) -> Option<Sound> {
    Some(match *news {
        News::Collected { .. } => Sound::Coin,
        News::Heist(Notice::Took { player, .. }) if player == session.me().id => Sound::Coin,
        News::Checkpoint { .. }
        | News::Heist(Notice::Done { .. } | Notice::Silenced | Notice::Revived(_)) => Sound::Good,
        News::Heist(Notice::Unlocked | Notice::Banked { .. }) => Sound::Fanfare,
        News::Heist(
            Notice::Closing
            | Notice::Threat(_)
            | Notice::BossPhase(_)
            | Notice::Downed(_)
            | Notice::Died(..),
        ) => Sound::Bad,
        News::Pinged { .. } | News::Heist(Notice::Offered { .. }) => Sound::Tick,
        News::Shot { .. } => Sound::Lobber,
        _ => return None,
    })
}

fn of_foe(foe: &Sighting, last: &Sighting) -> Option<Cue> {
    let sound = match (foe.tell.filter(|_| last.tell.is_none()), foe.kind) {
        _ if foe.mood == Mood::Dead => (last.mood != Mood::Dead).then_some(Sound::Land)?,
        (Some(_), FoeKind::Crawler) => Sound::Screech,
        (Some(Tell::Heave | Tell::Well | Tell::Slam), _) | (Some(_), FoeKind::Heavy) => Sound::Roar,
        (Some(_), _) => Sound::Charge,
        _ if matches!(foe.mood, Mood::Hunt(_)) && !matches!(last.mood, Mood::Hunt(_)) => {
            Sound::Spotted
        }
        _ => is_shift(foe, last).then_some(Sound::Shift)?,
    };
    Some((
        sound,
        Some((
            foe.position,
            if sound == Sound::Land {
                REACH.0
            } else {
                REACH.1 * 0.7
            },
        )),
    ))
}

/// What repeats: sirens, gates, work, the last minute's ticking, and a pulse that quickens with the threat.
fn of_raid(session: &Session) -> Vec<Cue> {
    let Some((outlook, layout)) = session.raid() else {
        return Vec::new();
    };
    let (board, time, tick) = (&outlook.board, session.time(), session.tick());
    let every = |seconds: f64| {
        (time / seconds).floor() != ((time - f64::from(session.dt)) / seconds).floor()
    };
    let sirens = board
        .alarms
        .iter()
        .filter(|_| every(1.0))
        .map(|alarm| (Sound::Siren, Some((alarm.site.0, REACH.1))));
    let gates = [board.fixtures.entry, board.fixtures.exit]
        .into_iter()
        .zip(layout.gates);
    let gates = gates
        .filter(|(door, _)| every(0.6) && door.openness(tick) != door.openness(tick + 1.0))
        .map(|(_, gate)| (Sound::Gate, Some((gate.shut.position, REACH.2))));
    let is_ticking = (session.until(board.deadline) < 30.0 && every(1.0))
        || (outlook.pack.progress > 0.0 && every(0.25));
    let is_pulsing = session.purpose() == Some(Purpose::Heist)
        && every(4.0 / (1.0 + f64::from(board.threat / 10) * 0.6));
    sirens
        .chain(gates)
        .chain(is_ticking.then_some((Sound::Tick, None)))
        .chain(is_pulsing.then_some((Sound::Pulse, None)))
        .collect()
}

pub(super) fn play(
    (session, view, menu, saves): (Res<Session>, Res<View>, Res<Menu>, Res<Saves>),
    mut speakers: ResMut<Speakers>,
    (mut walked, mut shifted_at): (Local<f32>, Local<f64>),
) {
    let character = session.character();
    let speed = (character.velocity - character.ground_velocity).length();
    *walked += if character.ground.is_some() {
        speed * session.dt
    } else {
        0.0
    };
    let step = (*walked > STRIDE).then_some(Sound::Step);
    *walked %= STRIDE;
    // One who steers by shifting does so many times a second.
    let is_fresh =
        |&sound: &Sound| sound != Sound::Shift || (session.time() - *shifted_at).abs() > 0.25;
    let moves = Vec::from_iter(session.events.iter().filter_map(of_event).filter(is_fresh));
    *shifted_at = if moves.contains(&Sound::Shift) {
        session.time()
    } else {
        *shifted_at
    };
    let click = menu
        .clicked
        .map(|is_done| if is_done { Sound::Hit } else { Sound::Tick });
    let own = (moves.into_iter().chain(step).chain(click))
        .chain(session.deeds.iter().map(|&(deed, ..)| of_deed(deed)))
        .chain(
            session
                .news
                .iter()
                .filter_map(|news| of_news(news, &session)),
        );
    let foes = session
        .foes
        .iter()
        .filter_map(|(_, foe, last)| of_foe(foe, last.as_ref()?));
    let flashes = session
        .flashes
        .iter()
        .filter_map(|flash| of_flash(flash, &session));
    for (sound, place) in own
        .map(|sound| (sound, None))
        .chain(flashes)
        .chain(foes)
        .chain(of_raid(&session))
    {
        speakers.play(
            sound,
            place.map_or(Heard::OWN, |(point, reach)| {
                Heard::from(view.local(point.to_bevy()), reach)
            }),
        );
    }
    let mut mixer = lock(&speakers.mixer);
    (mixer.volume, mixer.wind) = (
        saves.settings().volume,
        if menu.page().is_some() {
            0.0
        } else {
            ((speed - 10.0) / 50.0).clamp(0.0, 1.0)
        },
    );
}
