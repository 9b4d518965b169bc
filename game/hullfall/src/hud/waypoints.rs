//! Marks on things in the world: objectives, the exit, loot, enemies, teammates and pings. One that
//! matters and is out of view waits at the edge of the screen on its side, since "above you" means nothing here.

use std::collections::BTreeMap;

use anydown::collision::{Collision, Ray};
use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::heist::{Condition, FoeKind, Job, LootKind, Mood, Whereabouts};
use hullfall_sim::{News, PlayerId, Target, tuning};

use super::Hud;
use crate::canvas::{Icon, anchor, placed};
use crate::decals::Fall;
use crate::figure::Troupe;
use crate::session::Session;
use crate::{palette, wording};

/// Seconds for which a ping shows.
const PING_TIME: f32 = 6.0;
/// Units between the edges of the screen and the oval that marks keep within.
const INSET: Vec2 = Vec2::new(110.0, 135.0);
/// Metres within which salvage is marked, and richer loot, and enemies.
const SENSED: (f32, f32, f32) = (35.0, 150.0, 90.0);

struct Tag {
    point: Vec3,
    icon: Icon,
    name: String,
    color: Color,
}

#[derive(Default)]
pub(super) struct Pings(BTreeMap<PlayerId, (Target, f32)>);

fn locate(target: Target, session: &Session) -> Option<glam::Vec3> {
    Some(match target {
        Target::Ground(solid, point) => session
            .level()
            .scene
            .solids
            .get(solid)?
            .placement
            .at_time(session.time())
            .pose
            .to_world(point),
        Target::Body(index) => session.body(index)?.position,
        Target::Player(id) => session.figure(id)?.character().position,
    })
}

fn tag(point: glam::Vec3, icon: Icon, name: &str, color: Color) -> Tag {
    Tag {
        point: point.to_bevy(),
        icon,
        name: name.to_owned(),
        color,
    }
}

fn objectives(session: &Session) -> Vec<Tag> {
    let (Some((outlook, layout)), here) = (
        session.raid().filter(|_| !session.is_out()),
        session.character().position,
    ) else {
        return Vec::new();
    };
    let tasks = outlook.board.tasks.iter().filter_map(|task| {
        let point = task
            .foe
            .and_then(|slot| session.foe(slot))
            .map(|foe| foe.axis().1)
            .or(task.site.map(|(point, up)| point + up * 1.5))?;
        let (icon, color) = match task.seconds {
            0 => (Icon::Diamond, palette::GOLD),
            seconds if seconds == tuning::DARE.0 => (Icon::Target, palette::VIOLET),
            _ => (Icon::Hourglass, palette::SKY),
        };
        let is_hidden = task.job == Job::Cache && point.distance(here) > tuning::CACHE_SHOWS;
        let is_reached = matches!(task.job, Job::Core | Job::Boss | Job::SpinUp)
            && layout
                .chamber
                .contains(session.character().position + session.character().up);
        (!is_hidden && !is_reached).then(|| tag(point, icon, wording::job(task.job).1, color))
    });
    let (name, color) = if outlook.board.is_unlocked() {
        ("Exit", palette::MINT)
    } else {
        ("Exit, locked", palette::DIM)
    };
    let sirens = outlook.board.alarms.iter().map(|alarm| {
        tag(
            alarm.site.0 + alarm.site.1 * 2.9,
            Icon::Siren,
            "Siren",
            palette::DANGER,
        )
    });
    let relics = outlook
        .loot
        .values()
        .filter(|loot| (loot.kind, loot.whereabouts) == (LootKind::Relic, Whereabouts::Lying));
    let relics = relics.map(|loot| {
        tag(
            loot.position + loot.up,
            Icon::Coin,
            &format!("Relic, {} cr", loot.value),
            palette::GOLD,
        )
    });
    [tag(layout.gates[1].shut.position, Icon::Exit, name, color)]
        .into_iter()
        .chain(relics)
        .chain(sirens)
        .chain(tasks)
        .collect()
}

impl Hud<'_> {
    /// Where `point` is on the screen, if it is.
    fn in_view(&self, point: Vec3) -> Option<Vec2> {
        Some(self.project(point))
            .filter(|offset| offset.abs().cmplt(self.middle()).all())
            .map(|offset| self.middle() + offset)
    }

    /// `taken` is where words have been written already. A mark that would run into those has none.
    fn mark(
        &mut self,
        Tag {
            point,
            icon,
            name,
            color,
        }: Tag,
        taken: &mut Vec<Rect>,
    ) {
        let (offset, metres) = (self.project(point), point.distance(self.here().to_bevy()));
        let excess = (offset / (self.middle() - INSET))
            .powf(2.0)
            .powf(2.0)
            .element_sum()
            .powf(0.25);
        let at = self.middle() + offset / excess.max(1.0);
        self.canvas.icon(icon, at, 26.0, color);
        if excess > 1.0 {
            self.canvas.pointing(
                Icon::Chevron,
                at + offset.normalize() * 22.0,
                18.0,
                offset,
                color,
            );
        }
        let (text, side) = (
            format!("{name} {metres:.0} m"),
            if excess > 1.0 && offset.y > 0.0 {
                -1.0
            } else {
                1.0
            },
        );
        let room = placed(
            at + Vec2::Y * 24.0 * side,
            anchor::MIDDLE,
            crate::canvas::extent(&text, 13.0) + Vec2::new(10.0, 1.0),
        );
        if taken.iter().all(|other| other.intersect(room).is_empty()) {
            self.canvas.fill(room, 5.0, palette::PANEL.with_alpha(0.7));
            self.canvas
                .write(text, room.center(), anchor::MIDDLE, 13.0, color);
            taken.push(room);
        }
    }

    fn mark_loot(&mut self) -> Option<()> {
        let (loot, here) = (self.session.raid()?.0.loot.clone(), self.here());
        for loot in loot
            .values()
            .filter(|loot| loot.whereabouts == Whereabouts::Lying)
        {
            let (reach, size) = match loot.kind {
                LootKind::Salvage => (SENSED.0, 13.0),
                LootKind::Strongbox => (SENSED.1, 21.0),
                _ => continue,
            };
            let opacity = (1.0 - loot.position.distance(here) / reach) * 4.0;
            if let Some(at) = self
                .in_view((loot.position + loot.up * 1.5).to_bevy())
                .filter(|_| opacity > 0.0)
            {
                self.canvas.icon(
                    Icon::Coin,
                    at,
                    size,
                    palette::GOLD.with_alpha(opacity.min(0.85)),
                );
            }
        }
        Some(())
    }

    /// What each enemy in sight is about, and its health once it has been hurt.
    fn mark_foes(&mut self) {
        let (eye, up) = (to_anydown(self.view.eye.translation), *self.view.eye.up());
        let near = self
            .session
            .foes
            .iter()
            .map(|&(_, foe, _)| foe)
            .filter(|foe| foe.position.distance(eye) < SENSED.2);
        for foe in
            Vec::from_iter(near.filter(|foe| foe.mood != Mood::Dead && foe.kind != FoeKind::Warden))
        {
            let over = foe.middle().to_bevy() + up * (tuning::body(foe.kind).height * 0.5 + 0.45);
            let sight = Ray::new(eye, foe.middle() - eye, foe.middle().distance(eye));
            let Some(at) = self.in_view(over).filter(|_| {
                self.session
                    .level()
                    .world
                    .cast(&sight, self.session.time())
                    .is_none()
            }) else {
                continue;
            };
            match foe.mood {
                Mood::Search => {
                    _ = self.canvas.write(
                        "?",
                        at - Vec2::Y * 14.0,
                        anchor::MIDDLE,
                        20.0,
                        palette::GOLD,
                    )
                }
                Mood::Hunt(_) => self.canvas.pointing(
                    Icon::Chevron,
                    at - Vec2::Y * 11.0,
                    16.0,
                    Vec2::Y,
                    palette::DANGER,
                ),
                _ => {}
            }
            if foe.health < 1.0 {
                self.canvas.bar(
                    placed(at, anchor::MIDDLE, Vec2::new(34.0, 3.0)),
                    foe.health,
                    palette::DANGER,
                );
            }
        }
    }
}

pub(super) fn draw(
    mut hud: Hud,
    (troupe, fall): (Res<Troupe>, Res<Fall>),
    mut pings: Local<Pings>,
) {
    let session = &hud.session;
    pings
        .0
        .values_mut()
        .for_each(|(_, left)| *left -= session.dt);
    pings.0.retain(|_, (_, left)| *left > 0.0);
    pings.0.extend(session.news.iter().filter_map(|news| {
        if let News::Pinged { player, target } = *news {
            Some((player, (target, PING_TIME)))
        } else {
            None
        }
    }));
    let ink = |player: PlayerId| palette::of_player(player).lighter(0.12);
    let teammates = session.figures().skip(1).filter_map(|shown| {
        let (id, board) = (
            shown.figure.id,
            session.heist().map(|outlook| &outlook.board),
        );
        let (point, name) = (to_anydown(troupe.mark(id)?), session.name(id));
        match board
            .and_then(|board| board.standing(id))
            .map_or(Condition::Up, |standing| standing.condition)
        {
            Condition::Up => Some(tag(point, Icon::Ring, name, ink(id)))
                .filter(|_| !name.is_empty() && hud.view.watching != Some(id)),
            Condition::Down(_) => Some(tag(
                point,
                Icon::Plus,
                &format!("Revive {name}"),
                palette::MINT,
            )),
            _ => None,
        }
    });
    let pinged = pings.0.iter().filter_map(|(&id, &(target, _))| {
        Some(tag(
            locate(target, session)?,
            Icon::Cross,
            session.name(id),
            ink(id),
        ))
    });
    let tags = Vec::from_iter(
        objectives(session)
            .into_iter()
            .chain(teammates)
            .chain(pinged),
    );

    hud.mark_loot();
    hud.mark_foes();
    if let Some((landing, at)) = fall
        .landing
        .and_then(|landing| Some((landing, hud.in_view(landing.position.to_bevy())?)))
    {
        let color = fall.until_dodge.map_or(palette::PAPER, |wait| {
            if wait > 0.0 {
                palette::AMBER
            } else {
                palette::MINT
            }
        });
        hud.canvas
            .icon(Icon::Ring, at, 30.0 + landing.seconds * 16.0, color);
    }
    let mut taken = Vec::new();
    tags.into_iter()
        .rev()
        .for_each(|tag| hud.mark(tag, &mut taken));
}
